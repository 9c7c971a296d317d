"""Limbo: name a multiplier, and win it if the drawn number reaches it."""

from collections.abc import Iterator

from oddsdb.core.bets import BetFrames
from oddsdb.core.game import Game, Offer, Settings, Table
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.targets import target_player
from oddsdb.games.limbo.rules import TARGETS
from oddsdb.games.limbo.seeds import draws, replays
from oddsdb.intake.values.typed import list_of, parse_rtp

MAX_SETTINGS = 12


def bets(settings: Settings) -> Iterator[BetFrames | Table]:
    from oddsdb.games.limbo.grid import all_targets

    for rtp in settings["rtp"]:
        yield from all_targets(rtp)


def read_id(bet_id: str, settings: Settings) -> Offer | None:
    found = TARGETS.read(bet_id)
    return Offer(TARGETS.bet(*found), target_player(*found), replays(*found)) if found else None


GAME = Game(
    name="limbo",
    summary="Limbo: all 999,900 targets from 1.01 to 10000.00",
    family="originals",
    bets=bets,
    read_id=read_id,
    draws=lambda options: draws(parse_rtp(options["rtp"])),
    draw_options={"rtp": "0.99"},
    result_column="drawn_multiplier",
    defaults=packaged("limbo"),
    parsers={"rtp": list_of(parse_rtp, MAX_SETTINGS)},
    is_large=True,
)
