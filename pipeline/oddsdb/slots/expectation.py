"""A slot's exact return before any cap on the win. It needs only the hits of each pay, not the whole distribution."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from oddsdb.core.errors import OddsError
from oddsdb.slots.capped_spins import mean_over_rounds
from oddsdb.slots.hits import HitCounter, Hits
from oddsdb.slots.rules import Slot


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
