"""Crash: a multiplier rises until it crashes, and pays if the player has cashed out by then.

It reaches a target with the chance rtp / target, so a fixed cash-out has the odds of limbo.
"""

from collections.abc import Iterator
from functools import partial

from oddsdb.core.bets import Bet
from oddsdb.core.game import Game, Offer, Settings
from oddsdb.core.runs import Run
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.targets import MULTIPLIERS, Targets, target_player
from oddsdb.games.crash.chain import rounds_back
from oddsdb.games.crash.runs import START, run_to
from oddsdb.games.crash.seeds import draws, pays_point, replays
from oddsdb.intake.values.typed import list_of, parse_rtp

# In hundredths. These are built, and every other target is priced on demand.
FEATURED = (101, 110, 150, 200, 300, 500, 1_000, 2_000, 5_000, 10_000, 100_000)
CUSTOMARY = sorted(
    (*FEATURED, 105, 120, 125, 130, 175, 250, 400, 750, 1_500, 2_500, 25_000, 50_000, 1_000_000)
)
TARGETS = Targets(
    "crash",
    FEATURED,
    rules="The cash-out is set before the round, and pays if the multiplier reaches it. "
    "The chance is the RTP divided by the cash-out.",
)


def bets(settings: Settings) -> Iterator[Bet]:
    return (TARGETS.bet(rtp, target) for rtp in settings["rtp"] for target in CUSTOMARY)


def read_id(bet_id: str, settings: Settings) -> Offer | None:
    if not (found := TARGETS.read(bet_id)):
        return None
    return Offer(TARGETS.bet(*found), target_player(*found), replays(*found), partial(pays_point, found[1]))


def read_run(bet_id: str, settings: Settings) -> Run | None:
    found = TARGETS.read(bet_id, lowest=START)
    return run_to(TARGETS.bet(*found), *found) if found else None


GAME = Game(
    name="crash",
    summary="Crash: the customary cash-outs",
    family="originals",
    synonyms=("cash out", "Aviator"),
    bets=bets,
    read_id=read_id,
    read_run=read_run,
    draws=lambda options: draws(parse_rtp(options["rtp"])),
    results=MULTIPLIERS,
    chain=rounds_back,
    draw_options={"rtp": "0.99"},
    defaults=packaged("crash"),
    parsers={"rtp": list_of(parse_rtp, 20)},
)
