"""Chooses how to work out the law of a total. `effort` is the number of grid points that are worth spending."""

from dataclasses import replace
from math import comb, log

import numpy as np
from scipy.special import gammaln

from oddsdb.core.arrays import Doubles
from oddsdb.risk.totals.fourier import CROWDED, on_lattice, smoothed
from oddsdb.risk.totals.jackpots import splits
from oddsdb.risk.totals.laws import Binomial, Law, ListedLaw, PartialLaw
from oddsdb.risk.totals.summands import Summands

# The most combinations of outcomes that are listed one by one.
_MOST_LISTED = 2**12
# Entries times points in one transform.
_MOST_WORK = 2**28
_FEWEST_POINTS = 2**10
# An exact answer is worth so many times the effort, and one that sets jackpots apart so many times that again.
_EXACT_WORTH, _SPLIT_WORTH = 16, 8
# A transform of this many points is quicker than looking for jackpots.
_QUICK_POINTS = 2**16
# Below this many rounds, totals near the floor are likely enough that the window is no better guide.
_LONG = 1000


def _multinomial(rounds: int, values: Doubles, chances: Doubles) -> tuple[Doubles, Doubles]:
    """The total and the chance of each way to share the rounds among the outcomes."""
    if rounds == 1 or len(values) == 1:
        return rounds * values, chances
    left, totals, logs = np.array([rounds]), np.zeros(1), gammaln([rounds + 1])
    for value, chance in zip(values[:-1].tolist(), chances[:-1].tolist(), strict=True):
        way, hits = np.nonzero(left[:, None] >= np.arange(rounds + 1))
        left, totals = left[way] - hits, totals[way] + hits * value
        logs = logs[way] + hits * log(chance) - gammaln(hits + 1)
    return totals + left * values[-1], np.exp(logs + left * log(chances[-1]) - gammaln(left + 1))


def _listed(summands: Summands) -> ListedLaw | None:
    """Every combination of outcomes, or None if they are too many."""
    combinations = 1
    for rounds, size in zip(summands.rounds.tolist(), summands.sizes.tolist(), strict=True):
        if (combinations := combinations * comb(rounds + size - 1, size - 1)) > _MOST_LISTED:
            return None
    totals, masses = np.zeros(1), np.ones(1)
    for summand, rounds in enumerate(summands.rounds.tolist()):
        entries = summands.entries(summand)
        sums, chances = _multinomial(rounds, summands.values[entries], summands.chances[entries])
        totals, masses = (sums[:, None] + totals).ravel(), (chances[:, None] * masses).ravel()
    order = totals.argsort()
    return ListedLaw(totals[order], masses[order])


def _exact(summands: Summands, effort: float) -> Law | None:
    entries = int(np.minimum(summands.sizes, CROWDED).sum())
    affordable = max(min(_EXACT_WORTH * effort, 4 * _MOST_WORK / entries), _FEWEST_POINTS)
    points = (summands.high - summands.low) / summands.step + 3
    if points > min(affordable, _QUICK_POINTS):
        split = min(splits(summands), key=lambda split: split.work, default=None)
        if split and split.work < (points if points < affordable else _SPLIT_WORTH * affordable):
            return split.law()
    return on_lattice(summands) if points < affordable else None


def law_of(summands: Summands, effort: float) -> Law:
    """The first that applies: a certain total, a binomial, a list, a lattice, and else a smoothed law."""
    if not summands.widest:
        return ListedLaw(np.array([summands.floor]), np.ones(1))
    if len(summands.values) == 2:
        lose, win = summands.chances[summands.values.argsort()].tolist()
        return Binomial(summands.floor, summands.widest, summands.draws, win, lose)
    if law := _listed(summands) or (summands.step and _exact(summands, effort)):
        return law
    if summands.high <= summands.low:
        return ListedLaw(np.array([summands.low]), np.ones(1))
    points = max(min(effort, _MOST_WORK / len(summands.values)), _FEWEST_POINTS)
    return smoothed(summands, 1 << int(points - 1).bit_length())


def _reach(summands: Summands, amount: float) -> float:
    """A draw that rises further than this carries the total past `amount`, but for a chance within a law's noise."""
    certain = max(amount - summands.floor, 0.0) * (1 + 1e-9) + 1e-12 * abs(summands.floor)
    likely = 2 * (amount - summands.low)
    if summands.draws >= _LONG and 0 < 3 * likely < min(certain, summands.widest):
        others = replace(
            summands, values=summands.values - summands.rises * (summands.rises > likely), unit=0.0
        )
        if others.low + likely > amount:
            return likely
    return certain


def law_between(summands: Summands, effort: float, low: float, high: float) -> Law | None:
    """A sharper law that holds only from `low` to `high`. None unless a jackpot or a whale has stretched the grid.

    A draw that alone carries the total out of that range does so whatever its size. Only its chance matters.
    """
    upward, downward = _reach(summands, high), _reach(summands.negated, -low)
    if 3 * min(upward, downward) >= summands.widest:
        return None
    if upward < downward:
        rest, chance = summands.given_none_of(summands.rises > upward)
        return PartialLaw(law_of(rest, effort), chance)
    rest, chance = summands.given_none_of(summands.negated.rises > downward)
    return PartialLaw(law_of(rest, effort), chance, below=1 - chance)
