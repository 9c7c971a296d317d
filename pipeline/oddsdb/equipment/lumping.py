"""Shortens a long list of payouts: many wins give way to a few with the same chance, mean and variance."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import floor
from operator import mul
from typing import NamedTuple

from oddsdb.equipment.own_game import BAND_STARTS, Banded, PayoutBand

# Lumped chances are whole multiples of 1/GRID, so that sums over thousands of them stay short.
GRID = 10**24
# Of a band, as a share of its lowest win.
LEAST_WIDTH = 0.001
# How far a sum of solved chances may be off, as a share of the rounds with free spins.
_SUM_NOISE = 1e-11
# A chance of "at least so much" is given only if it is this many times what it may be off by.
_MARGIN = 100


@dataclass(frozen=True)
class Moments:
    """Sums over some rounds, each weighted by its chance: of 1, of the steps won, and of their square."""

    chance: Fraction
    first: Fraction
    second: Fraction

    @property
    def mean(self) -> Fraction:
        """Of a round that is one of these."""
        return self.first / self.chance

    @property
    def variance(self) -> Fraction:
        """Of such a round. Rounding in the sums never makes it negative."""
        return max(self.second / self.chance - self.mean**2, Fraction(0))

    def __sub__(self, other: "Moments") -> "Moments":
        return Moments(self.chance - other.chance, self.first - other.first, self.second - other.second)


def _whole_sums(wins: Collection[int], weights: Collection[int]) -> tuple[int, int, int]:
    """The same three sums, with whole weights in place of chances."""
    paid = list(map(mul, wins, weights))
    return sum(weights), sum(paid), sum(map(mul, wins, paid))


def moments_of(weights: Mapping[int, int], total: int) -> Moments:
    """From weights by the steps won, which are out of `total`."""
    return Moments(*(Fraction(each, total) for each in _whole_sums(weights.keys(), weights.values())))


class WeightedWin(NamedTuple):
    """Its weight is a fraction, kept in two parts because `Fraction` is slow."""

    steps: int
    numerator: int
    denominator: int


def four_wins(weight: int, first: int, second: int, *, low: int, high: int) -> Iterator[WeightedWin]:
    """At most four wins from `low` to `high` with these sums, as `_whole_sums` gives them.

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
            four_wins(*_whole_sums(band, [weights[won] for won in band]), low=band[0], high=band[-1])
            if len(band) > 4
            else ((won, weights[won], 1) for won in band)
        )
        for won, numerator, denominator in points:
            kept[won] += _nearest(numerator * GRID, denominator * total)
    return +kept, width


def payout_bands(weights: Mapping[int, int], total: int, stake: int) -> list[PayoutBand]:
    """The chances of wins by size, from weights by the steps won, before lumping moves any into another band.

    Losing, part of the stake and the stake alone are bands of their own.
    """
    wins = sorted(weights)
    edges = (0, 1, stake, stake + 1, *(start * stake for start in BAND_STARTS))
    cuts = sorted({len(wins), *(bisect_left(wins, edge) for edge in edges)})
    sums = (moments_of({won: weights[won] for won in wins[a:b]}, total) for a, b in pairwise(cuts))
    return [PayoutBand(each.first / each.chance / stake, each.chance) for each in sums if each.chance]


def round_bands(
    plain: list[PayoutBand], solved: Mapping[int, int], rest: Moments, reach: int, stake: int
) -> Banded:
    """The bands of whole rounds. The last has no end.

    `plain` are those without free spins. The others are `solved` in 1/GRID below `reach` steps, and `rest` is beyond.
    """
    bands = plain + payout_bands(solved, GRID, stake)
    noise = _SUM_NOISE * float(1 - sum(band.chance for band in plain))

    def is_known(start: int) -> bool:
        error = noise + (abs(rest.chance) if start * stake > reach else 0)
        return sum(band.chance for band in bands if band.payout >= start) + rest.chance > _MARGIN * error

    last = max(filter(is_known, BAND_STARTS), default=BAND_STARTS[0])
    beyond = [band for band in bands if band.payout >= last]
    chance = sum((band.chance for band in beyond), rest.chance)
    paid_out = sum((band.chance * band.payout for band in beyond), rest.first / stake)
    # A cap can end all wins below the first band's start, and the rest is then paid just that.
    least = Fraction(last) if is_known(last) else min(Fraction(last), Fraction(reach, stake))
    tail = [PayoutBand(max(paid_out / chance, least), chance)] if chance > noise else []
    return Banded([band for band in bands if band.payout < last] + tail, last)
