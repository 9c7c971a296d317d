"""Replaces many wins by a few on the same steps, with the same chance, mean and variance."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor

from oddsdb.games.own_games.slots.distribution.free_spins import Moments

# Lumped chances are whole multiples of 1/GRID, so that sums over thousands of them stay short.
GRID = 10**24
Points = Iterator[tuple[int, Fraction]]


def moments_of(weights: Mapping[int, int], total: int) -> Moments:
    sums = (sum(weight * won**power for won, weight in weights.items()) for power in range(3))
    return Moments(*(Fraction(value, total) for value in sums))


def _four_points(moments: Moments, low: int, high: int) -> Points:
    """Mixes the narrowest distribution with this mean, on its two neighbours, with the widest, on the two ends."""
    mean = moments.first / moments.chance
    variance, below = moments.second / moments.chance - mean**2, floor(mean)
    narrowest, widest = (mean - below) * (below + 1 - mean), (mean - low) * (high - mean)
    wide = (variance - narrowest) / (widest - narrowest) if widest >= variance > narrowest else Fraction(0)
    for share, left, right in ((1 - wide, below, below + 1), (wide, low, high)):
        if share:
            upper = (mean - left) / (right - left)
            yield left, moments.chance * share * (1 - upper)
            yield right, moments.chance * share * upper


def _bands(wins: Sequence[int], stake: int, ratio: float) -> list[Sequence[int]]:
    """Cuts rising wins into bands whose ends differ by a ratio at most. None spans losing, the stake, or winning."""
    cuts = {0, len(wins), *(bisect_left(wins, edge) for edge in (1, stake, stake + 1))}
    place = 0
    while place < len(wins):
        cuts.add(place := bisect_left(wins, floor(wins[place] * ratio) + 1))
    return [wins[start:end] for start, end in pairwise(sorted(cuts))]


def lumped(weights: Mapping[int, int], total: int, stake: int, most: int) -> tuple[Counter[int], float]:
    """At most `most` wins with their chances in 1/GRID, and how far a win may have moved, as a share of itself."""
    wins, width = sorted(weights), 0.001
    while sum(min(len(band), 4) for band in _bands(wins, stake, 1 + width)) > most:
        width = round(width * 1.25 + 0.0005, 3)
    kept: Counter[int] = Counter()
    for band in _bands(wins, stake, 1 + width):
        inside = {won: weights[won] for won in band}
        points = (
            _four_points(moments_of(inside, total), band[0], band[-1])
            if len(band) > 4
            else ((won, Fraction(weight, total)) for won, weight in inside.items())
        )
        for won, chance in points:
            kept[won] += round(chance * GRID)
    return +kept, width


def tail_points(rest: Moments, start: int, stake: int) -> Points:
    """Points with the moments of all that lies at `start` or beyond."""
    mean = rest.first / rest.chance
    # Noise in the chances before `start` can pull the mean of the rest a little below it.
    low = max(min(start, floor(mean) - 1), stake + 1)
    if mean - low < 1e-9:
        return iter([(low, rest.chance)])
    variance = max(rest.second / rest.chance - mean**2, Fraction(0))
    return _four_points(rest, low, ceil(mean + variance / (mean - low)))
