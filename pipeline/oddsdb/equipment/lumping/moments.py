"""The three sums that give the chance, the mean and the variance of some rounds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from operator import mul


@dataclass(frozen=True)
class Moments:
    """Sums over some rounds, each weighted by its chance: of 1, of the steps won, and of their square."""

    chance: Fraction
    first: Fraction
    second: Fraction

    @property
    def mean(self) -> Fraction:
        """Of a round that is one of these."""
        return self.first / self.chance

    @property
    def variance(self) -> Fraction:
        """Of such a round. Rounding in the sums never makes it negative."""
        return max(self.second / self.chance - self.mean**2, Fraction(0))

    def __sub__(self, other: "Moments") -> "Moments":
        return Moments(self.chance - other.chance, self.first - other.first, self.second - other.second)


def whole_sums(wins: Collection[int], weights: Collection[int]) -> tuple[int, int, int]:
    """The same three sums, with whole weights in place of chances."""
    paid = list(map(mul, wins, weights))
    return sum(weights), sum(paid), sum(map(mul, wins, paid))


def moments_of(weights: Mapping[int, int], total: int) -> Moments:
    """From weights by the steps won, which are out of `total`."""
    return Moments(*(Fraction(each, total) for each in whole_sums(weights.keys(), weights.values())))
