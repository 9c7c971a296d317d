"""The chances of wins by size, taken before lumping moves any win into a neighbouring band."""

from bisect import bisect_left
from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise

from oddsdb.equipment.lumping.lumps import GRID
from oddsdb.equipment.lumping.moments import Moments, moments_of
from oddsdb.equipment.own_game import BAND_STARTS, Banded, PayoutBand

# How far a sum of solved chances may be off, as a share of the rounds with free spins.
_SUM_NOISE = 1e-11
# A chance of "at least so much" is given only if it is this many times what it may be off by.
_MARGIN = 100


def payout_bands(weights: Mapping[int, int], total: int, stake: int) -> list[PayoutBand]:
    """From weights by the steps won. Losing, part of the stake and the stake alone are bands of their own."""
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
        doubt = noise + (abs(rest.chance) if start * stake > reach else 0)
        return sum(band.chance for band in bands if band.payout >= start) + rest.chance > _MARGIN * doubt

    last = max(filter(is_known, BAND_STARTS), default=BAND_STARTS[0])
    beyond = [band for band in bands if band.payout >= last]
    chance = sum((band.chance for band in beyond), rest.chance)
    paid_out = sum((band.chance * band.payout for band in beyond), rest.first / stake)
    # A cap can end all wins below the first band's start, and the rest is then paid just that.
    least = Fraction(last) if is_known(last) else min(Fraction(last), Fraction(reach, stake))
    tail = [PayoutBand(max(paid_out / chance, least), chance)] if chance > noise else []
    return Banded([band for band in bands if band.payout < last] + tail, last)
