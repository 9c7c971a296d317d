"""Chooses how to work out the law of a total. `effort` is the number of grid points that are worth spending."""

from dataclasses import replace

import numpy as np

from oddsdb.risk.totals.fourier import CROWDED, blurred, on_lattice
from oddsdb.risk.totals.jackpots import splits
from oddsdb.risk.totals.laws import Binomial, Law, Part, Table
from oddsdb.risk.totals.listing import listed
from oddsdb.risk.totals.summands import Terms

# Entries times points in one transform.
_MOST_WORK = 2**28
_FEWEST_POINTS = 2**10
# An exact answer is worth so many times the effort, and one that sets jackpots apart so many times that again.
_EXACT_WORTH, _SPLIT_WORTH = 16, 8
# A transform of this many points is quicker than looking for jackpots.
_QUICK_POINTS = 2**16
# Below this many rounds, totals near the floor are likely enough that the window is no better guide.
_LONG = 1000


def _exact(terms: Terms, effort: float) -> Law | None:
    entries = int(np.minimum(terms.sizes, CROWDED).sum())
    affordable = max(min(_EXACT_WORTH * effort, 4 * _MOST_WORK / entries), _FEWEST_POINTS)
    points = (terms.high - terms.low) / terms.step + 3
    if points > min(affordable, _QUICK_POINTS):
        split = min(splits(terms), key=lambda split: split.work, default=None)
        if split and split.work < (points if points < affordable else _SPLIT_WORTH * affordable):
            return split.law()
    return on_lattice(terms) if points < affordable else None


def law_of(terms: Terms, effort: float) -> Law:
    """The first that applies: a certain total, a binomial, a list, a lattice, and else a blurred law."""
    if not terms.widest:
        return Table(np.array([terms.floor]), np.ones(1))
    if len(terms.values) == 2:
        lose, win = terms.chances[terms.values.argsort()].tolist()
        return Binomial(terms.floor, terms.widest, terms.draws, win, lose)
    if law := listed(terms) or (terms.step and _exact(terms, effort)):
        return law
    if terms.high <= terms.low:
        return Table(np.array([terms.low]), np.ones(1))
    points = max(min(effort, _MOST_WORK / len(terms.values)), _FEWEST_POINTS)
    return blurred(terms, 1 << int(points - 1).bit_length())


def _reach(terms: Terms, amount: float) -> float:
    """A draw that rises further than this carries the total past `amount`, but for a chance within a law's noise."""
    certain = max(amount - terms.floor, 0.0) * (1 + 1e-9) + 1e-12 * abs(terms.floor)
    likely = 2 * (amount - terms.low)
    if terms.draws >= _LONG and 0 < 3 * likely < min(certain, terms.widest):
        others = replace(terms, values=terms.values - terms.rises * (terms.rises > likely), unit=0.0)
        if others.low + likely > amount:
            return likely
    return certain


def law_between(terms: Terms, effort: float, low: float, high: float) -> Law | None:
    """A sharper law that holds only from `low` to `high`. None unless a jackpot or a whale has stretched the grid.

    A draw that alone carries the total out of that range does so whatever its size. Only its chance matters.
    """
    upward, downward = _reach(terms, high), _reach(terms.negated, -low)
    if 3 * min(upward, downward) >= terms.widest:
        return None
    if upward < downward:
        rest, chance = terms.given_none_of(terms.rises > upward)
        return Part(law_of(rest, effort), chance)
    rest, chance = terms.given_none_of(terms.negated.rises > downward)
    return Part(law_of(rest, effort), chance, below=1 - chance)
