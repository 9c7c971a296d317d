"""Free spins of which a round can play only so many.

A round's state is the spins that it has played and those that it has been awarded so far. What is still to come
from each state is worked out from the last spin backwards.
"""

from bisect import bisect_right
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from oddsdb.core.arrays import Array


def _totals(starts: Collection[int], awards: Collection[int], most: int) -> list[int]:
    """The numbers of spins that a round can have been awarded."""
    totals = {min(start, most) for start in starts}
    for total in range(most):
        if total in totals:
            totals.update(min(total + award, most) for award in awards)
    return sorted(totals)


def _owing(totals: list[int], played: int, starts: Collection[int], awards: Collection[int]) -> slice:
    """The totals that leave a spin to play after so many, and that those spins can have brought about."""
    highest = max(starts) + played * max(awards)
    return slice(bisect_right(totals, played), bisect_right(totals, highest))


def work_of(starts: Collection[int], awards: Collection[int], most: int) -> int:
    """The products that `to_come` takes for each entry of its arrays."""
    totals = _totals(starts, awards, most)
    states = sum(len(totals[_owing(totals, played, starts, awards)]) for played in range(totals[-1]))
    return states * len(awards)


def to_come(
    spin: Mapping[int, Array],
    starts: Collection[int],
    most: int,
    at_end: Callable[[int], Array],
    followed_by: Callable[[Array, Array], Array] = np.multiply,
) -> dict[int, Array]:
    """For each first award, a figure of all the round's free spins.

    `spin` holds that figure of one spin, split by the spins that it awards. `at_end` gives it for no more spins,
    after so many were played. `followed_by` joins the figure of one spin to those of what follows, a row each.
    """
    totals = _totals(starts, spin, most)
    row = {total: number for number, total in enumerate(totals)}
    after = {award: np.array([row[min(total + award, most)] for total in totals]) for award in spin}
    ahead = np.array([at_end(total) for total in totals])
    for played in reversed(range(totals[-1])):
        owing = _owing(totals, played, starts, spin)
        ahead[owing] = sum(followed_by(part, ahead[after[award][owing]]) for award, part in spin.items())
    return {start: ahead[row[min(start, most)]] for start in starts}


def mean_over_rounds(
    retriggers: Mapping[int, Any], starts: Collection[int], most: int, figure: Callable[[int], float]
) -> dict[int, float]:
    """For each first award, the mean of a `figure` of the number of spins played. `retriggers` are chances."""
    spin = {award: np.array([float(chance)]) for award, chance in retriggers.items()}
    means = to_come(spin, starts, most, lambda played: np.array([float(figure(played))]))
    return {start: float(mean[0]) for start, mean in means.items()}
