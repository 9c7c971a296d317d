"""Replaces many wins by a few on the same steps, with the same chance, mean and variance."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor, lcm

from oddsdb.games.own_games.slots.distribution.moments import Moments, whole_sums

# Lumped chances are whole multiples of 1/GRID, so that sums over thousands of them stay short.
GRID = 10**24
Points = Iterator[tuple[int, Fraction]]


def _four_points(weight: int, first: int, second: int, low: int, high: int) -> Iterator[tuple[int, int, int]]:
    """Wins with these sums, as `whole_sums` gives them. Each has its weight as a numerator and a denominator.

    Mixes the narrowest distribution with this mean, on its two neighbours, with the widest, on the two ends.
    """

    def second_on(left: int, right: int) -> int:
        """If all the weight lay on these two wins, with the same mean."""
        return first * (left + right) - weight * left * right

    below = first // weight
    narrowest, widest = second_on(below, below + 1), second_on(low, high)
    narrow, wide = (widest - second, second - narrowest) if widest >= second > narrowest else (1, 0)
    for share, left, right in ((narrow, below, below + 1), (wide, low, high)):
        if share:
            denominator = (narrow + wide) * (right - left)
            yield left, share * (weight * right - first), denominator
            yield right, share * (first - weight * left), denominator


def _cuts(wins: Sequence[int], stake: int, ratio: float) -> list[int]:
    """Cuts rising wins into bands whose ends differ by a ratio at most. None spans losing, the stake, or winning."""
    cuts = {0, len(wins), *(bisect_left(wins, edge) for edge in (1, stake, stake + 1))}
    place = 0
    while place < len(wins):
        cuts.add(place := bisect_right(wins, floor(wins[place] * ratio), place))
    return sorted(cuts)


def _listed(cuts: Sequence[int]) -> int:
    return sum(min(end - start, 4) for start, end in pairwise(cuts))


def _nearest(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


def lumped(weights: Mapping[int, int], total: int, stake: int, most: int) -> tuple[Counter[int], float]:
    """At most `most` wins with their chances in 1/GRID, and how far a win may have moved, as a share of itself."""
    wins, width = sorted(weights), 0.001
    while _listed(cuts := _cuts(wins, stake, 1 + width)) > most:
        width = round(width * 1.25 + 0.0005, 3)
    kept: Counter[int] = Counter()
    for start, end in pairwise(cuts):
        band = wins[start:end]
        points = (
            _four_points(*whole_sums(band, [weights[won] for won in band]), band[0], band[-1])
            if len(band) > 4
            else ((won, weights[won], 1) for won in band)
        )
        for won, numerator, denominator in points:
            kept[won] += _nearest(numerator * GRID, denominator * total)
    return +kept, width


def tail_points(rest: Moments, start: int, stake: int) -> Points:
    """Points with the moments of all that lies at `start` or beyond."""
    mean = rest.first / rest.chance
    # Noise in the chances before `start` can pull the mean of the rest a little below it.
    low = max(min(start, floor(mean) - 1), stake + 1)
    if mean - low < 1e-9:
        return iter([(low, rest.chance)])
    variance = max(rest.second / rest.chance - mean**2, Fraction(0))
    total = lcm(rest.chance.denominator, rest.first.denominator, rest.second.denominator)
    sums = int(rest.chance * total), int(rest.first * total), int(rest.second * total)
    points = _four_points(*sums, low, ceil(mean + variance / (mean - low)))
    return ((won, Fraction(numerator, denominator * total)) for won, numerator, denominator in points)
