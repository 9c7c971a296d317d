"""Bounds on the chance of a win that take no solving: one from above for an alarm, and one from below for a screen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from math import fsum, log, sqrt

import numpy as np
from scipy.special import logsumexp

from oddsdb.auditing.payouts.limits import SUMMING_NOISE
from oddsdb.core.arrays import Doubles
from oddsdb.mixes.pools import Distribution, Pool, PricedRow
from oddsdb.mixes.reported_rows import Stakes
from oddsdb.risk.walks.steps import Steps
from oddsdb.runtime.threads import kept

# The values of u at which `most_chance` works out k, for a bet whose outcomes span 1. Each is 1% above the last.
_GRID = np.geomspace(1e-6, 1e12, 4200)
# The values of t that are tried, per unit of the largest deviation that the win can have.
_TILTS = np.geomspace(1e-3, 1e6, 400)
# The shares of a gap that are tried for the games whose shape is unknown.
_SHARES = np.linspace(0.01, 0.99, 99)

# The screen's tilts: those that are tabled for a bet, per deviation of one round, and those that a row tries, per
# deviation of its win.
_TABLED, _TRIED = np.geomspace(1e-7, 1e7, 320), np.geomspace(0.5, 1e5, 50)
# There a result counts for no more than this, over the tilt. Cutting it only thins the tail, and a jackpot would
# swamp the variance.
_CUT = 3.0
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class _Exposure:
    """Rounds that each add at most `sign` times their stake times a draw from one of the `choices`, whichever.

    Their stakes lie between the `extremes`.
    """

    choices: Sequence[Distribution]
    sign: int
    extremes: Sequence[Stakes]

    @kept
    def _rate(self) -> float:
        """The greatest mean of a unit staked."""
        return max(self.sign * results.mean for results in self.choices)

    @kept
    def most_mean(self) -> float:
        return max(self._rate * float(stakes.turnover) for stakes in self.extremes)

    @property
    def most_variance(self) -> float:
        variance = max(results.variance for results in self.choices)
        return variance * max(stakes.most_squares for stakes in self.extremes)

    def _cumulant_at(self, stakes: Stakes, tilts: Doubles) -> Doubles:
        """At least the sum of k(t * s) over the rounds. A choice is let off what its mean is short of the greatest."""
        largest, turnover = stakes.largest, float(stakes.turnover)
        by_turnover = by_squares = np.zeros(len(tilts))
        for results in (each for each in self.choices if each.variance):
            grid, cumulants, curvatures = _cumulants(results, self.sign)
            short = tilts * (self._rate - self.sign * results.mean)
            # Between two points of the grid, a convex function lies below the straight line.
            at_largest = np.interp(tilts * largest, grid, cumulants, right=np.inf)
            curvature = curvatures[np.minimum(grid.searchsorted(tilts * largest), len(grid) - 1)]
            by_turnover = np.maximum(by_turnover, turnover * (at_largest / largest - short))
            by_squares = np.maximum(
                by_squares, stakes.most_squares * (tilts**2 * curvature - short / largest)
            )
        bound: Doubles = np.minimum(by_turnover, by_squares)
        return bound

    def cumulant(self, tilts: Doubles) -> Doubles:
        """At least that of their sum less `most_mean`. It is convex in the turnover, and so greatest at an extreme."""
        each = (
            self._cumulant_at(stakes, tilts) - tilts * (self.most_mean - self._rate * float(stakes.turnover))
            for stakes in self.extremes
        )
        return reduce(np.maximum, each)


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


def _of_the_bet(row: PricedRow, sign: int) -> _Exposure:
    """At least `sign` times the house's win, apart from mistakes and `Pool.rounding`.

    Shares are only typical, so every round may have been on any of their bets.
    """
    stakes, extremes, bets = row.reported.stakes, row.reported.extremes, row.bet.parts or [row.bet]
    if stakes.are_flat:
        choices = [bet.at_flat_stake(stakes.mean, False).favouring(sign) for bet in bets]
    else:
        # A cap in money takes most from the largest stake, and nothing from a small one.
        has_cap = sign > 0 and row.bet.house.has_cap
        largest = Fraction(max(each.largest for each in extremes)) if has_cap else None
        choices = [bet.unrounded(largest) for bet in bets]
    return _Exposure(choices, -sign, extremes)


def _chernoff(exposures: Sequence[_Exposure], gaps: Doubles) -> Doubles:
    """At least the chance that their sum passes its mean by each gap.

    That is at most exp(K(t) - t * gap) for every t, where K is the sum of the rounds' cumulant functions. With k that
    of one unit, a round at the stake s adds k(t * s). The stakes are unknown, but two bounds on that sum need only the
    turnover, the largest stake and the squares:

    - k is convex, so k(t * s) <= s / largest * k(t * largest).
    - k(t * s) <= (t * s)² * the greatest k(u) / u² for u up to t * largest.
    """
    if not (spread := sqrt(fsum(each.most_variance for each in exposures))):
        return np.zeros(len(gaps))
    tilts = _TILTS / spread
    exponents = sum(each.cumulant(tilts) for each in exposures) - np.outer(gaps, tilts)
    return np.asarray(np.exp(np.minimum(exponents.min(axis=1), 0)))


def most_chance(pool: Pool, amount: float, sign: int) -> float:
    """At least the chance that `sign` times the win is this amount or more, whatever the file leaves open.

    A stand-in's shape is made up, so it gets Cantelli's bound, which holds for every game with its mean and variance.
    If the whole passes a gap, then the stand-ins pass their share of it, or the others pass the rest.
    """
    known: list[_Exposure] = []
    stand_ins: list[_Exposure] = []
    for row in pool.rows:
        (stand_ins if row.bet.bet.is_stand_in else known).append(_of_the_bet(row, sign))
        if extra := row.reported.extra_edge:
            known.append(
                _Exposure([_mistakes(abs(extra))], sign if extra > 0 else -sign, row.reported.extremes)
            )
    if (gap := amount - fsum(each.most_mean for each in (*known, *stand_ins))) <= 0:
        return 1.0
    if not (variance := fsum(each.most_variance for each in stand_ins)):
        return float(_chernoff(known, np.array([gap]))[0])
    either = variance / (variance + (gap * _SHARES) ** 2) + _chernoff(known, gap * (1 - _SHARES))
    return min(float(either.min()), 1.0)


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
