"""Finds a few edits to a slot's strips that bring its return to a target."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from heapq import nsmallest
from itertools import combinations_with_replacement

from oddsdb.slots.rules import Slot
from oddsdb.slots.tuning.edits import Edit, edited

# 0.01 points.
TOLERANCE = Fraction(1, 10_000)
MAX_EDITS = 20
# The last edits are chosen together.
_TOGETHER = 3
# Sets of each size whose return is counted.
_TRIES = 40
# The effects of edits nearly add up. A set whose sum misses by more than this is not worth counting.
_PROMISING = 0.002

# None for a slot that is refused.
ReturnOf = Callable[[Slot], Fraction | None]


@dataclass(frozen=True)
class Step:
    edit: Edit
    # From 1, on the reel as the earlier steps left it.
    stop: int


@dataclass(frozen=True)
class Tuned:
    slot: Slot
    returned: Fraction
    steps: tuple[Step, ...] = ()


def _after(tuned: Tuned, edits: tuple[Edit, ...], return_of: ReturnOf) -> Tuned | None:
    """None if an edit takes a symbol off its reel altogether, or undoes another."""
    slot, steps = tuned.slot, list(tuned.steps)
    for edit in edits:
        if Edit(edit.reel, edit.symbol, -edit.change) in (step.edit for step in steps):
            return None
        if not (found := edited(slot, edit)) or edit.symbol not in found.slot.reels[edit.reel].symbols:
            return None
        slot, steps = found.slot, [*steps, Step(edit, found.stop)]
    returned = return_of(slot)
    return None if returned is None else Tuned(slot, returned, tuple(steps))


def _single_edits(tuned: Tuned, return_of: ReturnOf) -> dict[Edit, Tuned]:
    """A reel gets only symbols that it has already."""
    edits = (
        Edit(number, symbol, change)
        for number, reel in enumerate(tuned.slot.reels)
        for symbol in sorted(reel.counts)
        for change in (1, -1)
    )
    return {edit: found for edit in edits if (found := _after(tuned, (edit,), return_of))}


def _promising(effects: Mapping[Edit, float], gap: float, size: int) -> list[tuple[Edit, ...]]:
    """The sets of so many edits whose effects sum most nearly to the gap."""
    edits = sorted(effects, key=effects.__getitem__)
    values = [effects[edit] for edit in edits]

    def completed() -> Iterator[tuple[float, tuple[int, ...]]]:
        """Any edits but one, and the two last ones that come nearest. Each set comes after what it misses by."""
        for others in combinations_with_replacement(range(len(edits)), size - 1):
            left = gap - sum(values[other] for other in others)
            place = bisect_left(values, left)
            for last in (place - 1, place):
                # In rising order, so that no set comes twice.
                if max(others, default=0) <= last < len(edits):
                    yield abs(left - values[last]), (*others, last)

    best = nsmallest(_TRIES, completed())
    return [tuple(edits[place] for place in places) for miss, places in best if miss < _PROMISING]


def tune(start: Tuned, target: Fraction, return_of: ReturnOf) -> Tuned:
    """Edits the reels of paid spins. If the target is not reached, it gives the nearest that was found.

    While no three edits would do, it makes the one that goes furthest towards the target.
    """
    nearest = now = start

    def miss(tuned: Tuned) -> Fraction:
        return abs(tuned.returned - target)

    while miss(nearest) > TOLERANCE and len(now.steps) < MAX_EDITS:
        if not (singles := _single_edits(now, return_of)):
            break
        effects = {edit: float(after.returned - now.returned) for edit, after in singles.items()}
        for size in range(1, min(_TOGETHER, MAX_EDITS - len(now.steps)) + 1):
            for edits in _promising(effects, float(target - now.returned), size):
                nearest = min(nearest, _after(now, edits, return_of) or nearest, key=miss)
                if miss(nearest) <= TOLERANCE:
                    return nearest
        now = min(singles.values(), key=miss)
        nearest = min(nearest, now, key=miss)
    return nearest
