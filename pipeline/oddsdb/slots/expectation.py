"""A slot's exact return before any cap on the win.

It needs only the hits of each pay, which are counted one lane at a time. That is always quick.
"""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property

from oddsdb.core.errors import OddsError
from oddsdb.slots.capped_spins import mean_over_rounds
from oddsdb.slots.lanes import rules_of
from oddsdb.slots.lanes.rule import BONUS, TRIGGER, Course, Rule, Win
from oddsdb.slots.rules import BUY, SPIN, Reel, Reels, Slot, cycle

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
        return bonus.mean_prize(win.plays) * Fraction(self.counts[win], self.cycle)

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


def mean_award(awards: Mapping[int, Fraction]) -> Fraction:
    return sum((spins * chance for spins, chance in awards.items()), Fraction(0))


@dataclass(frozen=True)
class Expectation:
    paid: Hits
    free: Hits | None
    max_spins: int | None

    def __post_init__(self) -> None:
        if self.free and not self.max_spins and (rate := mean_award(self.free.awards)) >= 1:
            raise OddsError(
                f"A free spin retriggers {float(rate):.4g} more on average, so the free spins would never end. "
                "Award fewer, make their symbol rarer, or give max_spins."
            )

    def spins_played(self, awards: Mapping[int, Fraction]) -> Fraction:
        """The mean number of free spins, retriggers included, given the chance of each first award."""
        if not self.free:
            return Fraction(0)
        if not self.max_spins:
            return mean_award(awards) / (1 - mean_award(self.free.awards))
        played = mean_over_rounds(self.free.awards, awards, self.max_spins, float)
        return sum((chance * Fraction(played[spins]) for spins, chance in awards.items()), Fraction(0))

    @cached_property
    def free_spins_per_paid_spin(self) -> Fraction:
        return self.spins_played(self.paid.awards)

    def worth_of(self, free_spins: Fraction) -> Fraction:
        """In total bets. Whether a spin is played never depends on its own result, so the means multiply."""
        return free_spins * self.free.returned if self.free else Fraction(0)

    @property
    def returned(self) -> Fraction:
        return self.paid.returned + self.worth_of(self.free_spins_per_paid_spin)


class SlotCounter:
    """Counts the hits of paid and of free spins, on the slot's own reels or on edited ones."""

    def __init__(self, slot: Slot) -> None:
        self.paid = HitCounter(slot)
        self.free = HitCounter(slot.free_game) if slot.free_game else None

    def expectation(self, slot: Slot) -> Expectation:
        """`slot` may differ from the counter's in its reels alone."""
        paid, feature = self.paid.count(slot.reels), slot.free_spins
        if not (self.free and feature):
            return Expectation(paid, None, None)
        return Expectation(paid, self.free.count(feature.reels or slot.reels), feature.max_spins)


@dataclass(frozen=True)
class SlotWager:
    """What can be bet on a slot: the paid spin, or the purchase of free spins."""

    name: str
    # In total bets. The mean win is before `max_win`.
    price: Fraction
    mean: Fraction
    spins_a_round: Fraction
    bought_spins: int = 0


def wagers_of(slot: Slot, expected: Expectation) -> list[SlotWager]:
    spin = SlotWager(SPIN, Fraction(1), expected.returned, 1 + expected.free_spins_per_paid_spin)
    if not (slot.free_spins and (purchase := slot.free_spins.purchase)):
        return [spin]
    spins = expected.spins_played({purchase.spins: Fraction(1)})
    return [spin, SlotWager(BUY, purchase.price, expected.worth_of(spins), spins, purchase.spins)]
