"""The forms in which the distribution of a total is held."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from dataclasses import dataclass, replace
from math import floor, inf

from scipy.special import betainc, betaincc

from oddsdb.core.arrays import Doubles
from oddsdb.runtime.threads import kept

# A chance below this loses digits when it is taken from 1.
_SMALL = 0.01


class Law(ABC):
    # The most that rounding in a transform has moved a chance.
    noise: float = 0.0
    # 0 for the law of the total itself. Otherwise it is that of the total plus normal noise of this deviation.
    smoothing: float = 0.0

    @abstractmethod
    def at_most(self, amount: float) -> float:
        """The chance of this total or less."""

    @abstractmethod
    def first_past(self, level: float) -> float:
        """The least total at which `at_most` is above this level."""

    @abstractmethod
    def mirrored(self) -> "Law":
        """The law of the negated total."""


@dataclass(frozen=True)
class ListedLaw(Law):
    """Totals in rising order, and the chance of each."""

    totals: Doubles
    masses: Doubles
    noise: float = 0.0
    smoothing: float = 0.0

    @kept
    def _cumulative(self) -> Doubles:
        return self.masses.cumsum()

    def at_most(self, amount: float) -> float:
        count = self.totals.searchsorted(amount, "right")
        return float(self._cumulative[count - 1]) if count else 0.0

    def first_past(self, level: float) -> float:
        place = int(self._cumulative.searchsorted(level, "right"))
        return float(self.totals[min(place, len(self.totals) - 1)])

    def mirrored(self) -> "ListedLaw":
        return ListedLaw(-self.totals[::-1], self.masses[::-1], self.noise, self.smoothing)


class OnLattice(Law):
    """A law of the totals `origin + step * k`, for k from 0 to `last`, that is too long for a table."""

    origin: float
    step: float
    last: int

    @abstractmethod
    def up_to(self, k: int) -> float:
        """The chance of point k or a lower one, for 0 <= k < last."""

    def at_most(self, amount: float) -> float:
        k = floor((amount - self.origin) / self.step)
        return self.up_to(k) if 0 <= k < self.last else float(k >= 0)

    def first_past(self, level: float) -> float:
        first = bisect_left(range(self.last), True, key=lambda k: self.up_to(k) > level)
        return self.origin + self.step * first


@dataclass(frozen=True)
class Binomial(OnLattice):
    """k wins in `last` rounds. Both chances are given, so that either can be tiny."""

    origin: float
    step: float
    last: int
    win: float
    lose: float

    def up_to(self, k: int) -> float:
        if self.win < _SMALL:
            return float(betaincc(k + 1, self.last - k, self.win))
        return float(betainc(self.last - k, k + 1, self.lose))

    def mirrored(self) -> "Binomial":
        return replace(self, origin=-self.origin - self.step * self.last, win=self.lose, lose=self.win)


@dataclass(frozen=True)
class PartialLaw(Law):
    """The total follows `law` with this `chance`. It is far lower with the chance `below`, and else far higher."""

    law: Law
    chance: float
    below: float = 0.0

    def __post_init__(self) -> None:
        vars(self).update(noise=self.law.noise, smoothing=self.law.smoothing)

    def at_most(self, amount: float) -> float:
        return self.below + self.chance * self.law.at_most(amount)

    def first_past(self, level: float) -> float:
        if not self.below <= level < self.below + self.chance:
            return -inf if level < self.below else inf
        return self.law.first_past((level - self.below) / self.chance)

    def mirrored(self) -> "PartialLaw":
        return PartialLaw(self.law.mirrored(), self.chance, max(1 - self.chance - self.below, 0.0))
