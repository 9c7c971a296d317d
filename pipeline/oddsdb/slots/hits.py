"""Counts how often each win occurs, one lane at a time. That is always quick, and it gives the exact return."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from oddsdb.slots.bonuses import mean_prize
from oddsdb.slots.lanes import rules_of
from oddsdb.slots.lanes.course import Course
from oddsdb.slots.lanes.rule import BONUS, TRIGGER, Rule, Win
from oddsdb.slots.rules import Reel, Reels, Slot, cycle

# For each reel, the weight of every sight that a lane can have there.
Weights = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Hits:
    """Of one kind of spin, paid or free, summed over its lanes and all combinations of its reels."""

    slot: Slot
    cycle: int
    counts: Mapping[Win, int]

    def return_of(self, win: Win) -> Fraction:
        """In total bets a spin. Free spins that it awards are left out."""
        if win.kind != BONUS:
            return Fraction(win.steps * self.counts[win], self.cycle * self.slot.stake)
        bonus = next(bonus for bonus in self.slot.bonuses if bonus.name == win.name)
        return mean_prize(bonus, win.plays) * Fraction(self.counts[win], self.cycle)

    @property
    def returned(self) -> Fraction:
        steps = sum(win.steps * count for win, count in self.counts.items())
        bonuses = (self.return_of(win) for win in self.counts if win.kind == BONUS)
        return sum(bonuses, Fraction(steps, self.cycle * self.slot.stake))

    @property
    def awards(self) -> dict[int, Fraction]:
        """The chance of each number of free spins, none included."""
        counts = Counter({0: self.cycle})
        for win, count in self.counts.items():
            if win.kind == TRIGGER:
                counts[win.plays] += count
                counts[0] -= count
        return {spins: Fraction(count, self.cycle) for spins, count in counts.items() if count}


class HitCounter:
    """It remembers what it has worked out, so that reels which differ in one strip are counted in a moment."""

    def __init__(self, slot: Slot) -> None:
        self.slot, self.rules = slot, rules_of(slot)
        self._columns = cache(lambda reel: reel.columns(slot.rows))
        self._sights = cache(self._count_sights)
        self._course = cache(Course.of)

    def _count_sights(self, rule: Rule, reel: Reel, row: int) -> Counter[Hashable]:
        sights: Counter[Hashable] = Counter()
        for column, weight in self._columns(reel).items():
            sights[rule.see(column, row)] += weight
        return sights

    def course(self, rule: Rule, reels: Reels) -> Course:
        def seen_on(reel: Reel, rows: tuple[int, ...]) -> tuple[Hashable, ...]:
            sights = {sight for row in set(rows) for sight in self._sights(rule, reel, row)}
            return tuple(sorted(sights, key=repr))

        rows_by_reel = zip(*rule.lanes, strict=True)
        return self._course(rule, tuple(map(seen_on, reels, rows_by_reel)))

    def _lanes_by_weights(self, rule: Rule, course: Course, reels: Reels) -> Counter[Weights]:
        """Unless stops are weighted, all lines meet each symbol equally often, and one is counted for all."""

        @cache
        def weights(reel: int, row: int) -> tuple[int, ...]:
            seen = self._sights(rule, reels[reel], row)
            return tuple(seen[sight] for sight in course.sights[reel])

        return Counter(tuple(weights(reel, row) for reel, row in enumerate(lane)) for lane in rule.lanes)

    def count(self, reels: Reels) -> Hits:
        counts: Counter[Win] = Counter()
        for rule in self.rules:
            course = self.course(rule, reels)
            for weights, lanes in self._lanes_by_weights(rule, course, reels).items():
                for win, count in zip(course.wins, course.combinations(weights), strict=True):
                    if win.length and count:
                        counts[win] += lanes * count
        return Hits(self.slot, cycle(reels), counts)
