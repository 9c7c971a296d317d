"""How large a slot may be. `check_size` needs no enumeration."""

from math import prod

from oddsdb.core.errors import OddsError
from oddsdb.slots.rules import Slot, cycle

MAX_REELS = 8
MAX_ROWS = 8
MAX_STOPS = 1_000
MAX_WEIGHT = 1_000_000
MAX_LINES = 100
MAX_SYMBOLS = 40
MAX_SCATTERS = 4
MAX_MULTIPLIER = 100
MAX_SPINS = 500
MAX_ROUND_SPINS = 1_000
MAX_BONUSES = 20
# Of one bonus: its draws or picks, the prizes of a wheel, and the items to pick from.
MAX_PLAYS = 100
MAX_PRIZES = 5_000
MAX_ITEMS = 100
# Counts of combinations are 64-bit integers.
MAX_CYCLE = 10**18
# Steps in one total bet, and in the win of one spin.
MAX_STAKE = 10_000
MAX_WIN = 10**12
# Different results of one spin.
MAX_RESULTS = 1_000_000
# Cases that one line can be in at one reel, and different ones of all lines. Those are numbered in 16 bits.
MAX_CASES = 20_000
MAX_NODES = 20_000
# Pairs of wins that are added up for a spin's bonuses.
MAX_BONUS_WORK = 10**7


class OutOfReachError(Exception):
    """The whole distribution would take too long to count. The message says why, as a clause about the slot."""


def _most_won(slot: Slot) -> int:
    """A bound on the win of one spin, in steps.

    It leaves out the free spins' multiplier and the lines that play a bonus, as each is at most 100: MAX_WIN leaves
    room for both in 64 bits.
    """
    if slot.lines:
        boost = prod(
            max((wild.multiplier for name, wild in slot.wilds.items() if name in reel.symbols), default=1)
            for reel in slot.reels
        )
        top = max((max(pay.prizes.values()) for pay in (*slot.pays, *slot.pays_anywhere)), default=0)
        runs = len(slot.lines) * top * boost
    else:
        columns, runs = [[*map(slot.expanded, reel.columns(slot.rows))] for reel in slot.reels], 0
        for pay in slot.pays:
            most = (max(sum(slot.worth(s, pay) for s in column) for column in shown) for shown in columns)
            runs += max(pay.prizes.values()) * prod(ways or 1 for ways in most)
    runs *= 2 if slot.both_ways else 1
    runs *= max(slot.full_screen.multipliers.values()) if slot.full_screen else 1
    scatters = sum(max(pay.prizes.values()) for pay in slot.scatters)
    bonuses = sum(max(bonus.prizes) * max(bonus.plays.values()) for bonus in slot.bonuses)
    return int((runs + scatters + bonuses) * slot.stake)


def check_cycles(slot: Slot) -> None:
    if (most := max(cycle(game.reels) for game in slot.games)) > MAX_CYCLE:
        raise OddsError(
            f"The stops and weights make {most:,} combinations, and the limit is {MAX_CYCLE:,}. "
            "Use fewer stops or smaller weights."
        )


def check_size(slot: Slot) -> None:
    if slot.stake > MAX_STAKE:
        raise OddsError(
            f"The pays come in steps of 1/{slot.stake:,} of the total bet, and the limit is 1/{MAX_STAKE:,}. "
            "Round them."
        )
    check_cycles(slot)
    if max(map(_most_won, slot.games)) > MAX_WIN:
        raise OddsError(
            f"The outcomes of a spin could span over {MAX_WIN:,} steps of 1/{slot.stake:,} of the total bet, "
            "which is the limit. Lower the top pays or the wilds' multipliers."
        )
