"""The likeliest calls that cash out at least a target, given free skips.

The order of calls does not matter, so a route is a count for each of the twelve. The search meets in the
middle: it lists the routes of six calls and of the other six, and joins them. Logarithms only shortlist
the routes; exact arithmetic decides among them.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil, log

import numpy as np
from numpy.typing import NDArray

from oddsdb.games.hilo.rules import RANKS, Pricing, chance

TARGETS = tuple(map(Fraction, ("1.5", "2", "3", "5", "10", "25", "50", "100")))

_HALVES = ((12, 9, 7, 5, 3, 1), (11, 10, 8, 6, 4, 2))
# Far above the error of a sum of logarithms.
_SLACK = 1e-11


@dataclass(frozen=True)
class _Half:
    """Routes in order of `worth`, the log of their steps' product. `cost` is minus the log of their chance."""

    calls: tuple[int, ...]
    counts: NDArray[np.int16]
    worth: NDArray[np.float64]
    cost: NDArray[np.float64]

    def route(self, index: int) -> list[int]:
        return [k for k, count in zip(self.calls, self.counts[index], strict=True) for _ in range(count)]


@lru_cache(maxsize=32)
def _half(rounding: str, calls: tuple[int, ...], enough: int) -> _Half:
    """Every route of these calls that stops once it is worth `enough`."""
    worths = np.log([float(Pricing(rounding, Fraction(1)).step(k)) for k in calls])
    counts = np.zeros((1, len(calls)), dtype=np.int16)
    for one_more in np.eye(len(calls), dtype=np.int16):
        layers = [counts]
        while len(layers[-1]):
            layers.append(layers[-1][layers[-1] @ worths < enough] + one_more)
        counts = np.concatenate(layers)
    counts = counts[np.argsort(counts @ worths)]
    return _Half(calls, counts, np.dot(counts, worths), counts @ np.log(len(RANKS) / np.array(calls)))


def best_route(pricing: Pricing, target: Fraction) -> tuple[int, ...]:
    """Safest call first. Of equally likely routes, the one that pays most.

    >>> best_route(Pricing("per_call", Fraction("0.99")), Fraction(2))
    (12, 10, 9)
    """
    needed = log(target / pricing.rtp)
    one, other = (_half(pricing.rounding, calls, ceil(needed + _SLACK)) for calls in _HALVES)
    cheapest_from = np.minimum.accumulate(other.cost[::-1])[::-1]

    def least_costs(margin: float) -> NDArray[np.float64]:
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
