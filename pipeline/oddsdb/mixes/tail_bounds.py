"""Bounds on the chance of a win that take no solving: one from above for an alarm, and one from below for a screen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import exp, fsum, log, sqrt

import numpy as np
from scipy.special import logsumexp

from oddsdb.auditing.payouts.limits import SUMMING_NOISE
from oddsdb.mixes.pools import Distribution, Pool, PricedRow
from oddsdb.mixes.reported_rows import Stakes
from oddsdb.risk.totals.summands import Doubles
from oddsdb.risk.walks.steps import Steps

# The values of u at which `most_chance` works out k, for a bet whose outcomes span 1. Each is 1% above the last.
_GRID = np.geomspace(1e-6, 1e12, 4200)
# The values of t that are tried, per unit of the largest deviation that the win can have.
_TILTS = np.geomspace(1e-3, 1e6, 400)

# The screen's tilts: those that are tabled for a bet, per deviation of one round, and those that a row tries, per
# deviation of its win.
_TABLED, _TRIED = np.geomspace(1e-7, 1e7, 320), np.geomspace(0.5, 1e5, 50)
# There a result counts for no more than this, over the tilt. Cutting it only thins the tail, and a jackpot would
# swamp the variance.
_CUT = 3.0
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class _Exposure:
    """Rounds that each add at most `sign` times their stake times a draw from `results`."""

    results: Distribution
    sign: int
    stakes: Stakes

    @property
    def mean(self) -> float:
        return self.sign * self.results.mean * float(self.stakes.turnover)

    @property
    def most_variance(self) -> float:
        return self.results.variance * self.stakes.most_squares

    def cumulant(self, tilts: Doubles) -> Doubles:
        """At least the sum of k(t * s) over the rounds."""
        if not self.results.variance:
            return np.zeros(len(tilts))
        grid, cumulants, curvatures = _cumulants(self.results, self.sign)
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
def _cumulants(results: Distribution, sign: int) -> tuple[Doubles, Doubles, Doubles]:
    """A grid of u, and on it k(u) and the greatest k(u) / u² so far."""
    gaps = np.array([sign * float(net - results.steps.mean) for net in results.steps.nets])
    chances, grid = results.chances, _GRID / np.ptp(gaps)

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
def _mistakes(extra_edge: Fraction) -> Distribution:
    """Mistakes come by chance too. Here each costs a whole stake."""
    return Distribution(Steps((Fraction(0), Fraction(1)), (1 - extra_edge, extra_edge)))


def _exposures(row: PricedRow, sign: int) -> Iterator[_Exposure]:
    """Their sum is at least `sign` times the house's win, apart from `Pool.rounding`."""
    stakes, extra = row.reported.stakes, row.reported.extra_edge
    if stakes.are_flat:
        yield _Exposure(row.played[0][0].favouring(sign), -sign, stakes)
    else:
        # A cap in money takes most from the largest stake, and nothing from a small one.
        has_cap = sign > 0 and row.bet.house.has_cap
        yield _Exposure(row.bet.unrounded(Fraction(stakes.largest) if has_cap else None), -sign, stakes)
    if extra:
        yield _Exposure(_mistakes(abs(extra)), sign if extra > 0 else -sign, stakes)


def most_chance(pool: Pool, amount: float, sign: int) -> float:
    """At least the chance that `sign` times the win is this amount or more, however the stakes were spread.

    The bound is Chernoff's: the win passes its mean by `gap` with a chance of at most exp(K(t) - t * gap) for every t,
    where K is the sum of the rounds' cumulant functions. With k that of one unit, a round at the stake s adds k(t * s).
    The stakes are unknown, but two bounds on that sum need only the turnover, the largest stake and the squares:

    - k is convex, so k(t * s) <= s / largest * k(t * largest).
    - k(t * s) <= (t * s)² * the greatest k(u) / u² for u up to t * largest.
    """
    exposures = [each for row in pool.rows for each in _exposures(row, sign)]
    gap = amount - fsum(each.mean for each in exposures)
    spread = sqrt(fsum(each.most_variance for each in exposures))
    if gap <= 0 or not spread:
        return float(gap <= 0)
    tilts = _TILTS / spread
    exponents = sum((each.cumulant(tilts) for each in exposures), -tilts * gap)
    return exp(min(exponents.min(), 0))


def _tilted(results: Distribution, sign: int) -> tuple[Doubles, Doubles]:
    """The tilts, and for each one round's relative entropy, and the mean and variance of `sign` times its win."""
    tilts = _TABLED[:, None] / (results.variance**0.5 or 1)
    gaps = np.minimum(-sign * (results.nets - results.mean), _CUT / tilts)
    top = gaps.max(axis=1, keepdims=True)
    exponents = tilts * (gaps - top)
    weights = results.chances * np.exp(exponents)
    scale = weights.sum(axis=1, keepdims=True)
    chances = weights / scale
    # The plain logarithm loses the digits of a small tilt.
    less_one = np.expm1(exponents) @ results.chances
    log_scale = np.where(less_one > -0.5, np.log1p(np.maximum(less_one, -0.5)), np.log(scale[:, 0]))
    entropy = np.maximum((chances * exponents).sum(axis=1) - log_scale, 0)
    mean = (chances * gaps).sum(axis=1)
    variance = (chances * (gaps - mean[:, None]) ** 2).sum(axis=1)
    return tilts[:, 0], np.array([entropy, mean - sign * results.mean, variance])


def _tilted_totals(rows: Sequence[PricedRow], sign: int) -> tuple[Doubles, Doubles]:
    """Each row's deviation, and what `_tilted` gives for its rounds together, under each tilt that it tries."""
    played = defaultdict(list)
    for place, row in enumerate(rows):
        for staked, count in row.played:
            played[staked.favouring(sign)].append((place, count, float(staked.stake)))
    columns = {results: tuple(map(np.array, zip(*own, strict=True))) for results, own in played.items()}
    variances = np.zeros(len(rows))
    for results, (places, rounds, stakes) in columns.items():
        np.add.at(variances, places, rounds * stakes**2 * results.variance)
    noise = SUMMING_NOISE * np.array([float(row.reported.stakes.turnover) for row in rows])
    deviations = np.maximum(np.sqrt(variances), noise)

    totals = np.zeros((3, len(rows), len(_TRIED)))
    for results, (places, rounds, stakes) in columns.items():
        tilts, of_one_round = _tilted(results, sign)
        nearest = np.minimum(
            tilts.searchsorted(np.outer(stakes / deviations[places], _TRIED)), len(tilts) - 1
        )
        # The entropy does not grow with the stake. The mean does, and the variance with its square.
        for power in range(3):
            np.add.at(totals[power], places, (rounds * stakes**power)[:, None] * of_one_round[power][nearest])
    return deviations, totals


def _furthest_cleared(entropy: Doubles, mean: Doubles, variance: Doubles, level: float) -> Doubles:
    """For each row, a win that is sure to be reached with a chance P above `level`.

    Let the rounds follow tilted chances instead, under which it is reached with the chance Q. Relative entropy cannot
    grow when rounds are boiled down to one event, so -log P <= (entropy + log 2) / Q. And by Cantelli's inequality,
    mean - sqrt(variance * Q / (1 - Q)) is reached with at least the chance Q. Every tilt gives a true bound.
    """
    least_q = (entropy + log(2)) / -log(level)
    # A tilt that would need more than certainty proves nothing.
    with np.errstate(divide="ignore", invalid="ignore"):
        cleared = np.where(least_q < 1, mean - np.sqrt(variance * least_q / (1 - least_q)), -np.inf)
    return np.asarray(cleared.max(axis=1))


def _deviations_beyond(rows: Sequence[PricedRow], level: float, sign: int) -> Doubles:
    """How far `sign` times each row's win lies beyond the furthest that is cleared, rounding allowed for."""
    deviations, (entropy, mean, variance) = _tilted_totals(rows, sign)
    wins = [
        sign * (float(row.reported.win or 0) - row.extra_win)
        - row.reported.win_error
        - row.rounded_rounds * row.bet.most_rounding(sign)
        - SUMMING_NOISE * float(row.reported.stakes.turnover)
        for row in rows
    ]
    return np.asarray((wins - _furthest_cleared(entropy, mean, variance, level)) / deviations)


def suspects(rows: Sequence[PricedRow], level: float) -> list[PricedRow]:
    """All whose p-value could be `level` or less, the furthest out first. Only these need be solved."""
    found = []
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        beyond = np.maximum(*(_deviations_beyond(some, level / 2, sign) for sign in (1, -1)))
        found += [(-far, row) for far, row in zip(beyond.tolist(), some, strict=True) if not far < 0]
    return [row for _, row in sorted(found, key=lambda each: each[0])]
