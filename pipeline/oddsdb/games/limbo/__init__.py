"""Limbo: name a multiplier, and win it if the drawn number reaches it."""

from collections.abc import Iterator

from oddsdb.bets import BetFrames
from oddsdb.intake.values import list_of, parse_rtp
from oddsdb.stage import Settings, Stage, Table

MAX_SETTINGS = 12


def bets(settings: Settings) -> Iterator[BetFrames | Table]:
    from oddsdb.games.limbo.grid import all_targets

    for rtp in settings["rtp"]:
        yield from all_targets(rtp)


STAGES = (
    Stage(
        name="limbo",
        summary="Limbo: all 999,900 targets from 1.01 to 10000.00",
        bets=bets,
        options={"rtp": list_of(parse_rtp, MAX_SETTINGS)},
    ),
)
