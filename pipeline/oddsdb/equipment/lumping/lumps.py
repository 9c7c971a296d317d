"""Replaces many wins by a few on the same steps, with the same chance, mean and variance."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import floor
from typing import NamedTuple

from oddsdb.equipment.lumping.moments import whole_sums

# Lumped chances are whole multiples of 1/GRID, so that sums over thousands of them stay short.
GRID = 10**24
# Of a band, as a share of its lowest win.
LEAST_WIDTH = 0.001


class WeightedWin(NamedTuple):
    """Its weight is a fraction, kept in two parts because `Fraction` is slow."""

    steps: int
    numerator: int
    denominator: int


def four_wins(weight: int, first: int, second: int, *, low: int, high: int) -> Iterator[WeightedWin]:
    """At most four wins from `low` to `high` with these sums, as `whole_sums` gives them.

    Mixes two distributions with the right mean: the narrowest, on the mean's two neighbours, and the widest, on the
    two ends. Wins of 1, 2, 3, 4 and 5 with a weight of 1 each sum to 15, and their squares to 55:

    >>> {steps: above / below for steps, above, below in four_wins(5, 15, 55, low=1, high=5) if above}
    {3: 2.5, 1: 1.25, 5: 1.25}
    """

    def second_on(left: int, right: int) -> int:
        """If all the weight lay on these two wins, with the same mean."""
        return first * (left + right) - weight * left * right

    below = first // weight
    least, most = second_on(below, below + 1), second_on(low, high)
    on_neighbours, on_ends = (most - second, second - least) if most >= second > least else (1, 0)
    for share, left, right in ((on_neighbours, below, below + 1), (on_ends, low, high)):
        if share:
            denominator = (on_neighbours + on_ends) * (right - left)
            yield WeightedWin(left, share * (weight * right - first), denominator)
            yield WeightedWin(right, share * (first - weight * left), denominator)


def _cuts(wins: Sequence[int], stake: int, ratio: float) -> list[int]:
    """Cuts rising wins into bands whose ends differ by a ratio at most. None spans losing, the stake, or winning."""
    cuts = {0, len(wins), *(bisect_left(wins, edge) for edge in (1, stake, stake + 1))}
    place = 0
    while place < len(wins):
        cuts.add(place := bisect_right(wins, floor(wins[place] * ratio), place))
    return sorted(cuts)


def _wins_kept(cuts: Sequence[int]) -> int:
    return sum(min(end - start, 4) for start, end in pairwise(cuts))


def _nearest(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


def lumped(weights: Mapping[int, int], total: int, stake: int, most: int) -> tuple[Counter[int], float]:
    """At most `most` wins with their chances in 1/GRID, and how far a win may have moved, as a share of itself."""
    wins, width = sorted(weights), LEAST_WIDTH
    while _wins_kept(cuts := _cuts(wins, stake, 1 + width)) > most:
        width = round(width * 1.25 + 0.0005, 3)
    kept: Counter[int] = Counter()
    for start, end in pairwise(cuts):
        band = wins[start:end]
        points = (
            four_wins(*whole_sums(band, [weights[won] for won in band]), low=band[0], high=band[-1])
            if len(band) > 4
            else ((won, weights[won], 1) for won in band)
        )
        for won, numerator, denominator in points:
            kept[won] += _nearest(numerator * GRID, denominator * total)
    return +kept, width
