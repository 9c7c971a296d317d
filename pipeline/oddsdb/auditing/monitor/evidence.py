"""Adds up the likelihood ratios of every fault from every starting day, and raises an alarm at 1.

Each test and starting day gets a weight that earlier days have fixed. In an honest game the weighted ratios ever add up
to 1 with a chance of at most the sum of those weights (Ville's inequality). Within any year that sum is at most alpha.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import log
from typing import Literal

import numpy as np

from oddsdb.auditing.monitor.faults import IS_LOW, WEIGHTS
from oddsdb.core.arrays import Doubles, Ints

# Each day, the tests that were known before it share one unit of weight.
_YEAR = 366
# A weight falls by the factor e in this many days. So all the days before a year bring fewer units than this into it.
_FADING = 90
# The first days of all tests that ever appear share this many units.
_FIRST_DAYS = 14
_UNITS = _YEAR + _FADING + _FIRST_DAYS
# A fault may touch only the stakes from one level up, where a level is floor(ln(stake)). Such faults share this weight.
_LEVELS, _BY_LEVEL = np.arange(-12, 18), 0.1
# One absurd payout must not swamp the digits of the sums that follow it. exp(-_LARGEST_LOG) is 0 in doubles.
_LARGEST_LOG = 1e4
MOST_EVIDENCE = 1e12


@dataclass(frozen=True)
class Alarm:
    """`raised` and `began` are places among the test's days."""

    verdict: Literal["low", "high"]
    raised: int
    began: int


def starting_weights(days: Ints, first_days: Ints, alpha: float) -> Doubles:
    """Of one test's rising `days`. `first_days` has the first day of every test, sorted.

    Results may decide which other tests appear on a test's first day. But the n-th to appear may have 1 / (n (n + 1)),
    as these add up to 1, and each gets no more than it would as the last of its day.
    """
    known = first_days.searchsorted(days[0], "right")
    units = np.append(_FIRST_DAYS / (known * (known + 1)), 1 / first_days.searchsorted(days[1:]))
    return alpha / _UNITS * units


def by_lowest_level(
    days: int, played: Ints, bets: Iterable[tuple[Ints, Ints, Doubles]]
) -> tuple[Doubles, Doubles]:
    """The log ratios by day, lowest level touched, and fault; and the weights by the last two.

    `played` are the distinct levels, sorted. Each bet gives the place of the day, the level and the log ratios of each
    of its classes. Levels that touch the same rounds are taken as one, and the last touches none.
    """
    table = np.zeros((days, len(played) + 1, len(WEIGHTS)))
    for places, levels, log_ratios in bets:
        np.add.at(table, (places, played.searchsorted(levels)), log_ratios)
    weights = np.bincount(played.searchsorted(_LEVELS), minlength=len(played) + 1) * _BY_LEVEL / len(_LEVELS)
    weights[0] += 1 - _BY_LEVEL
    from_level = table[:, ::-1].cumsum(axis=1)[:, ::-1]
    return from_level[:, weights > 0], np.outer(weights[weights > 0], WEIGHTS)


def watch(days: Ints, starts: Doubles, log_ratios: Doubles, weights: Doubles) -> tuple[Doubles, Alarm | None]:
    """The evidence on each day, and the first alarm. `starts` are the starting weights."""
    daily = log_ratios.clip(-_LARGEST_LOG, _LARGEST_LOG)
    through = daily.cumsum(axis=0)
    before, faded = through - daily, (days - days[0]) / _FADING
    # The log ratio from day s to day t is through[t] - before[s], so a running sum serves every t.
    started = np.logaddexp.accumulate((np.log(starts) + faded)[:, None, None] - before)
    logs = through + started - faded[:, None, None] + np.log(weights)
    evidence = np.exp(logs.clip(max=log(MOST_EVIDENCE) + 1)).sum(axis=(1, 2)).clip(max=MOST_EVIDENCE)
    if evidence.max() < 1:
        return evidence, None
    raised = int((evidence >= 1).argmax())
    is_low = IS_LOW[logs[raised].max(axis=0).argmax()]
    from_each_day = (through[raised] - before[: raised + 1] + np.log(weights))[:, :, is_low == IS_LOW]
    began = int(np.logaddexp.reduce(from_each_day, axis=(1, 2)).argmax())
    return evidence, Alarm("low" if is_low else "high", raised, began)
