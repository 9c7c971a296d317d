"""A bound on the chance of a win, which holds however the stakes were spread within what the file says.

It is Chernoff's: the win passes its mean by `gap` with a chance of at most exp(K(t) - t * gap) for every t, where
K is the sum of the rounds' cumulant functions. With k that of one unit, a round at the stake s adds k(t * s).
The stakes are unknown, but two bounds on that sum need only the turnover, the largest stake and the squares:

- k is convex, so k(t * s) <= s / largest * k(t * largest).
- k(t * s) <= (t * s)² * the greatest k(u) / u² for u up to t * largest.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import exp, fsum, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from oddsdb.mixes.lines import Stakes
from oddsdb.mixes.pays import Pays
from oddsdb.mixes.pools import Entry, Pool
from oddsdb.risk.walks.steps import Steps

Doubles = NDArray[np.float64]

# The values of u at which k is worked out, for a bet whose outcomes span 1. Each is 1% above the last.
_GRID = np.geomspace(1e-6, 1e12, 4200)
# The values of t that are tried, per unit of the largest deviation that the win can have.
_TILTS = np.geomspace(1e-3, 1e6, 400)


@dataclass(frozen=True)
class _Exposure:
    """Rounds that each add at most `sign` times their stake times a draw from `pays`."""

    pays: Pays
    sign: int
    stakes: Stakes

    @property
    def mean(self) -> float:
        return self.sign * self.pays.mean * float(self.stakes.turnover)

    @property
    def most_variance(self) -> float:
        return self.pays.variance * self.stakes.most_squares

    def cumulant(self, tilts: Doubles) -> Doubles:
        """At least the sum of k(t * s) over the rounds."""
        if not self.pays.variance:
            return np.zeros(len(tilts))
        grid, cumulants, curvatures = _cumulants(self.pays, self.sign)
        largest = self.stakes.largest
        # Between two points of the grid, a convex function lies below the straight line.
        at_largest = np.interp(tilts * largest, grid, cumulants, right=np.inf)
        curvature = curvatures[np.minimum(grid.searchsorted(tilts * largest), len(grid) - 1)]
        bound: Doubles = np.minimum(
            float(self.stakes.turnover) / largest * at_largest,
            self.stakes.most_squares * tilts**2 * curvature,
        )
        return bound


@lru_cache(maxsize=512)
def _cumulants(pays: Pays, sign: int) -> tuple[Doubles, Doubles, Doubles]:
    """A grid of u, and on it k(u) and the greatest k(u) / u² so far."""
    gaps = np.array([sign * float(net - pays.steps.mean) for net in pays.steps.nets])
    chances, grid = pays.chances, _GRID / np.ptp(gaps)

    def cumulant(exponents: Doubles) -> Doubles:
        # The plain form loses the digits of a small k.
        small = np.minimum(exponents, 100)
        careful = np.log1p((np.expm1(small) - small) @ chances)
        return np.asarray(
            np.where(exponents.max(axis=1) < 100, careful, logsumexp(exponents, axis=1, b=chances))
        )

    blocks = np.array_split(grid, min(1 + len(gaps) // 100, len(grid)))
    cumulants = np.concatenate([cumulant(np.outer(block, gaps)) for block in blocks])
    # The margin covers a peak between two points.
    return grid, cumulants, 1.01 * np.maximum.accumulate(cumulants / grid**2)


@lru_cache(maxsize=512)
def _mistakes(extra_edge: Fraction) -> Pays:
    """Mistakes come by chance too. Here each costs a whole stake."""
    return Pays(Steps((Fraction(0), Fraction(1)), (1 - extra_edge, extra_edge)))


def _exposures(entry: Entry, sign: int) -> Iterator[_Exposure]:
    """Their sum is at least `sign` times the house's win, apart from `Pool.rounding`."""
    stakes, extra = entry.line.stakes, entry.line.extra_edge
    if stakes.are_flat:
        yield _Exposure(entry.played[0][0].favouring(sign), -sign, stakes)
    else:
        # A cap in money takes most from the largest stake, and nothing from a small one.
        has_cap = sign > 0 and entry.bet.house.has_cap
        yield _Exposure(entry.bet.unrounded(Fraction(stakes.largest) if has_cap else None), -sign, stakes)
    if extra:
        yield _Exposure(_mistakes(abs(extra)), sign if extra > 0 else -sign, stakes)


def most_chance(pool: Pool, amount: float, sign: int) -> float:
    """At least the chance that `sign` times the win is this amount or more."""
    exposures = [each for entry in pool.entries for each in _exposures(entry, sign)]
    gap = amount - fsum(each.mean for each in exposures)
    spread = sqrt(fsum(each.most_variance for each in exposures))
    if gap <= 0 or not spread:
        return float(gap <= 0)
    tilts = _TILTS / spread
    exponents = sum((each.cumulant(tilts) for each in exposures), -tilts * gap)
    return exp(min(exponents.min(), 0))
