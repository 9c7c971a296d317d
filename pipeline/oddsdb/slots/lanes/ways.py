"""Wins by ways: one rule for each symbol that pays."""

from collections import Counter
from itertools import product
from typing import NamedTuple

from oddsdb.slots.lanes.rule import FROM_RIGHT, NOTHING, Rule, Win, better_of, one_lane, win_of
from oddsdb.slots.rules import Column, Pay, Slot


class _Run(NamedTuple):
    length: int
    # Each multiplier of wilds, with the number of ways that have it.
    ways: tuple[tuple[int, int], ...]

    @property
    def times_paid(self) -> int:
        return sum(times * count for times, count in self.ways)


_START = _Run(0, ((1, 1),))


def _longer(slot: Slot, run: _Run, worths: tuple[int, ...]) -> _Run:
    ways: Counter[int] = Counter()
    for (times, count), worth in product(run.ways, worths):
        ways[slot.stacked(times, worth)] += count
    longer = _Run(run.length + 1, tuple(sorted(ways.items())))
    # A doubled way then has the same future as two plain ones, which leaves far fewer cases.
    return _Run(longer.length, ((1, longer.times_paid),)) if slot.stacking == "multiply" else longer


def ways_rules(slot: Slot, pay: Pay) -> list[Rule]:
    def see(column: Column, _: int) -> tuple[int, ...]:
        return tuple(sorted(filter(None, (slot.worth(symbol, pay) for symbol in slot.expanded(column)))))

    def from_left(run: _Run, reel: int, worths: tuple[int, ...]) -> _Run:
        return _longer(slot, run, worths) if worths and run.length == reel else run

    def from_right(run: _Run, _: int, worths: tuple[int, ...]) -> _Run:
        return _longer(slot, run, worths) if worths else _START

    def settle_left(run: _Run) -> Win:
        return win_of(slot, "ways", pay, run.length, run.times_paid)

    def settle_right(run: _Run) -> Win:
        """A run across all reels is paid once, from the left."""
        if run.length == len(slot.reels):
            return NOTHING
        return win_of(slot, "ways" + FROM_RIGHT, pay, run.length, run.times_paid)

    left = Rule(one_lane(slot), see, _START, from_left, settle_left)
    if not slot.both_ways:
        return [left]
    right = Rule(one_lane(slot), see, _START, from_right, settle_right)
    return [better_of(left, right)] if slot.both_ways == "best" else [left, right]
