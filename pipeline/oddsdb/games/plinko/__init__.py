"""Plinko: a ball bounces left or right at each row of pegs, and its bucket pays. Ids are `plinko/<rows>/<risk>`."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb
from typing import Any

from oddsdb.core.bets import Bet
from oddsdb.core.decimals import decimal_text
from oddsdb.core.game import Game, Offer, Settings, Table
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

ROWS = range(1, 41)
FEATURED_ROWS = (8, 12, 16)


def _bucket(numbers: Any) -> Any:
    """Counted from the left, it is the number of bounces to the right."""
    return (numbers >= 0.5).sum(axis=-1)


def _paths(rows: int) -> list[int]:
    return [comb(rows, bucket) for bucket in range(rows + 1)]


def _draw(rows: int) -> SeedDraw:
    return SeedDraw(STAKE, rows, lambda numbers: str(_bucket(numbers)))


def _bet(path: str, multipliers: Sequence[Fraction], is_own: bool) -> Bet:
    rows, risk = len(multipliers) - 1, path.partition("/")[2]
    outcomes = by_multiplier(multipliers, _paths(rows))
    name = f"Plinko: {rows} rows, {risk.replace('_', ' ')}"
    return Bet(
        f"plinko/{path}",
        name,
        outcomes,
        is_own or rows in FEATURED_ROWS,
        variant=f"{rows}_rows",
        wager=risk,
        wager_label=risk_label(risk),
        rules="At each row the ball goes left or right with equal chance. From the left, the buckets pay "
        f"{', '.join(map(decimal_text, multipliers))} times the stake.",
    )


def bets(settings: Settings) -> Iterator[Bet | Table]:
    buckets = []
    for path, multipliers in all_tables("plinko", settings["tables"]).items():
        yield _bet(path, multipliers, path in settings["tables"])
        rows, risk = len(multipliers) - 1, path.partition("/")[2]
        board = {"bet_id": f"plinko/{path}", "peg_rows": rows, "risk": risk}
        buckets += [
            {**board, "bucket": n, "paths": comb(rows, n), "paid": paid} for n, paid in enumerate(multipliers)
        ]
    yield Table("plinko_landings", buckets)


def read_id(bet_id: str, settings: Settings) -> Offer | None:
    path = bet_id.partition("/")[2].lower()
    if not (multipliers := all_tables("plinko", settings["tables"]).get(path)):
        return None
    rows = len(multipliers) - 1
    replay = table_replay(_draw(rows), multipliers, _paths(rows), _bucket)
    return Offer(_bet(path, multipliers, path in settings["tables"]), replay.play, [replay])


GAME = Game(
    name="plinko",
    summary="Plinko: 8 to 16 rows at three levels of risk",
    family="originals",
    headline_variant="16_rows",
    bets=bets,
    read_id=read_id,
    draws=lambda options: [_draw(parse_whole(options["rows"], "number of rows", ROWS[0], ROWS[-1]))],
    draw_options={"rows": None},
    parsers={"tables": tables_parser("size/name", "8/low", lambda rows: rows + 1, ROWS)},
)
