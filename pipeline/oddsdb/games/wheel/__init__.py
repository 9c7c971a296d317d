"""Wheel: it stops on one of its equal segments, which pays. Ids are `wheel/<segments>/<risk>`."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from oddsdb.core.bets import Bet
from oddsdb.core.game import Game, Offer, Settings
from oddsdb.core.seeds import SeedDraw
from oddsdb.equipment.multiplier_tables import (
    all_tables,
    by_multiplier,
    risk_label,
    table_replay,
    tables_parser,
)
from oddsdb.equipment.schemes import STAKE
from oddsdb.intake.values.typed import parse_whole

SEGMENTS = range(2, 1001)


def _segment(segments: int, numbers: Any) -> Any:
    """Numbered from 0, in the wheel's order."""
    return (numbers[..., 0] * segments).astype(int)


def _draw(segments: int) -> SeedDraw:
    return SeedDraw(STAKE, 1, lambda numbers: str(_segment(segments, numbers)))


def _bet(path: str, multipliers: Sequence[Fraction]) -> Bet:
    segments, risk = path.split("/")
    outcomes = by_multiplier(multipliers, [1] * len(multipliers))
    name = f"Wheel: {segments} segments, {risk.replace('_', ' ')}"
    return Bet(
        f"wheel/{path}",
        name,
        outcomes,
        variant=f"{segments}_segments",
        wager=risk,
        wager_label=risk_label(risk),
        rules=f"The wheel stops on each of its {segments} segments with equal chance.",
    )


def bets(settings: Settings) -> Iterator[Bet]:
    return (_bet(*table) for table in all_tables("wheel", settings["tables"]).items())


def read_id(bet_id: str, settings: Settings) -> Offer | None:
    path = bet_id.partition("/")[2].lower()
    if not (multipliers := all_tables("wheel", settings["tables"]).get(path)):
        return None
    segments = len(multipliers)
    replay = table_replay(_draw(segments), multipliers, [1] * segments, partial(_segment, segments))
    return Offer(_bet(path, multipliers), replay.play, [replay])


GAME = Game(
    name="wheel",
    summary="Wheel: 10 to 50 segments at three levels of risk",
    family="originals",
    bets=bets,
    read_id=read_id,
    draws=lambda options: [
        _draw(parse_whole(options["segments"], "number of segments", SEGMENTS[0], SEGMENTS[-1]))
    ],
    draw_options={"segments": None},
    parsers={"tables": tables_parser("size/name", "10/low", lambda segments: segments, SEGMENTS)},
)
