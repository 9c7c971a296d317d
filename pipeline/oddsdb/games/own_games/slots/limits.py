"""How large a slot may be. `check_size` needs no enumeration."""

from math import prod

from oddsdb.core.errors import OddsError
from oddsdb.games.own_games.slots.rules import Reels, Slot, cycle

MAX_REELS = 8
MAX_ROWS = 8
MAX_STOPS = 1_000
MAX_WEIGHT = 1_000_000
MAX_LINES = 100
MAX_SYMBOLS = 40
MAX_SCATTERS = 4
MAX_MULTIPLIER = 100
MAX_SPINS = 500
# Counts of combinations are 64-bit integers.
MAX_CYCLE = 10**18
# Steps in one total bet, and in the win of one spin.
MAX_STAKE = 10_000
MAX_WIN = 10**12
# Different results of one spin.
MAX_RESULTS = 1_000_000
# Cases that one line, or all lines at one reel, can be in. They are numbered in 16 bits.
MAX_CASES = 20_000


def _most_won(slot: Slot, reels: Reels) -> int:
    """An upper bound on the win of one spin, in steps."""
    scattered = sum(max(pay.prizes.values()) for pay in slot.scatters)
    if slot.lines:
        boost = prod(
            max((wild.multiplier for name, wild in slot.wilds.items() if name in reel.symbols), default=1)
            for reel in reels
        )
        top = max((max(pay.prizes.values()) for pay in (*slot.pays, *slot.pays_anywhere)), default=0)
        return int((scattered + len(slot.lines) * top * boost) * slot.stake)
    columns = [reel.columns(slot.rows) for reel in reels]
    for pay in slot.pays:
        most = (
            max(sum(slot.worth(s, pay) for s in slot.expanded(column)) for column in shown)
            for shown in columns
        )
        scattered += max(pay.prizes.values()) * prod(ways or 1 for ways in most)
    return int(scattered * slot.stake)


def check_size(slot: Slot) -> None:
    if slot.stake > MAX_STAKE:
        raise OddsError(
            f"The pays come in steps of 1/{slot.stake:,} of the total bet, and the limit is 1/{MAX_STAKE:,}. "
            "Round them."
        )
    for reels in {slot.reels, slot.free_spins.reels if slot.free_spins else slot.reels}:
        if cycle(reels) > MAX_CYCLE:
            raise OddsError(
                f"The stops and weights make {cycle(reels):,} combinations, and the limit is {MAX_CYCLE:,}. "
                "Use fewer stops or smaller weights."
            )
        if _most_won(slot, reels) > MAX_WIN:
            raise OddsError(
                f"The outcomes of a spin could span over {MAX_WIN:,} steps of 1/{slot.stake:,} of the total bet, "
                "which is the limit. Lower the top pays or the wilds' multipliers."
            )
