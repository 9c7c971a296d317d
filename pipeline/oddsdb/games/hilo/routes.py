"""The likeliest calls that cash out at least a target, given free skips.

The order of calls does not matter, so a route is a count for each of the twelve. The search meets in the
middle: it lists the routes of some of the calls and those of the others, and joins them. Each list drops the
routes that cannot be part of a best one. Logarithms only shortlist the routes; exact arithmetic decides among them.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil, log

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.arrays import Doubles, Flags
from oddsdb.games.hilo.rules import CALLS, RANKS, Pricing, chance

TARGETS = tuple(map(Fraction, ("1.5", "2", "3", "5", "10", "25", "50", "100")))

# Products of the first half often coincide (12 × 3 = 9 × 4 = 6 × 6), which keeps its list short.
_HALVES = ((12, 9, 8, 6, 4, 3, 2, 1), (11, 10, 7, 5))
# Far above the error of a sum of logarithms.
_SLACK = 1e-11


@dataclass(frozen=True)
class _Half:
    """Routes in order of `worth`, the log of their steps' product. `cost` is minus the log of their chance."""

    calls: tuple[int, ...]
    counts: NDArray[np.int16]
    worth: Doubles
    cost: Doubles

    def route(self, index: int) -> list[int]:
        return [k for k, count in zip(self.calls, self.counts[index], strict=True) for _ in range(count)]


def _has_safer_twin(pricing: Pricing, one: int, other: int) -> bool:
    """Whether two calls can give way to two that are as likely, pay no less, and begin with a safer one."""
    return any(
        first * second == one * other
        and pricing.step(first) * pricing.step(second) >= pricing.step(one) * pricing.step(other)
        for first in CALLS
        if first > max(one, other)
        for second in CALLS
    )


def _is_beaten(worth: Doubles, cost: Doubles) -> Flags:
    """For routes in order of worth: whether another surely pays more and is surely likelier."""
    cheapest_from = np.append(np.minimum.accumulate(cost[::-1])[::-1], np.inf)
    return cheapest_from[np.searchsorted(worth, worth + _SLACK)] < cost - _SLACK


@lru_cache(maxsize=32)
def _half(rounding: str, calls: tuple[int, ...], enough: int) -> _Half:
    """The routes of these calls that stop once they are worth `enough`, and may be part of a best route."""
    pricing = Pricing(rounding, Fraction(1))
    worths = np.log([float(pricing.step(k)) for k in calls])
    costs = np.log(len(RANKS) / np.array(calls))
    counts = np.zeros((1, len(calls)), dtype=np.int16)
    for call, one_more in zip(calls, np.eye(len(calls), dtype=np.int16), strict=True):
        never_beside = [_has_safer_twin(pricing, call, other) for other in calls]
        layers = [counts]
        while len(last := layers[-1]):
            goes_on = (last @ worths < enough) & ~last[:, never_beside].any(axis=1)
            layers.append(last[goes_on] + one_more)
        counts = np.concatenate(layers)
        counts = counts[np.argsort(counts @ worths)]
        counts = counts[~_is_beaten(np.dot(counts, worths), np.dot(counts, costs))]
    return _Half(calls, counts, np.dot(counts, worths), np.dot(counts, costs))


def best_route(pricing: Pricing, target: Fraction) -> tuple[int, ...]:
    """Safest call first. Of equally likely routes, the one that pays most.

    >>> best_route(Pricing("per_call", Fraction("0.99")), Fraction(2))
    (12, 10, 9)
    """
    needed = log(target / pricing.rtp)
    # The lists for the highest target serve all the others.
    enough = ceil(log(max(target, *TARGETS) / pricing.rtp) + _SLACK)
    one, other = (_half(pricing.rounding, calls, enough) for calls in _HALVES)
    cheapest_from = np.minimum.accumulate(other.cost[::-1])[::-1]

    def least_costs(margin: float) -> Doubles:
        return one.cost + cheapest_from[np.searchsorted(other.worth, needed + margin - one.worth)]

    # No best route costs more than one that surely reaches the target.
    limit = least_costs(_SLACK).min() + _SLACK
    shortlist = [
        tuple(sorted(one.route(int(i)) + other.route(int(j)), reverse=True))
        for i in np.flatnonzero(least_costs(-_SLACK) <= limit)
        for j in np.flatnonzero(
            (other.worth >= needed - _SLACK - one.worth[i]) & (other.cost <= limit - one.cost[i])
        )
    ]
    payouts = {route: pricing.payout(route) for route in shortlist}
    return max((r for r in shortlist if payouts[r] >= target), key=lambda r: (chance(r), payouts[r], r))
