"""The law of a total that has few enough combinations of outcomes to list them."""

from math import comb, log

import numpy as np
from scipy.special import gammaln

from oddsdb.auditing.terms import Doubles, Terms

MAX_ATOMS = 2**12


def _multinomial(rounds: int, values: Doubles, chances: Doubles) -> tuple[Doubles, Doubles]:
    """The total and the chance of each way to share the rounds among the outcomes."""
    if rounds == 1:
        return values, chances
    left, totals, logs = np.array([rounds]), np.zeros(1), gammaln([rounds + 1])
    for value, chance in zip(values[:-1].tolist(), chances[:-1].tolist(), strict=True):
        way, hits = np.nonzero(left[:, None] >= np.arange(rounds + 1))
        left, totals = left[way] - hits, totals[way] + hits * value
        logs = logs[way] + hits * log(chance) - gammaln(hits + 1)
    return totals + left * values[-1], np.exp(logs + left * log(chances[-1]) - gammaln(left + 1))


def enumerated(terms: Terms) -> tuple[Doubles, Doubles] | None:
    """The totals in rising order and their chances, unless they are too many."""
    atoms, starts = 1, terms.starts.tolist()
    for rounds, start, end in zip(terms.rounds.tolist(), starts, starts[1:], strict=False):
        if (atoms := atoms * comb(rounds + end - start - 1, rounds)) > MAX_ATOMS:
            return None
    points, masses = np.zeros(1), np.ones(1)
    for rounds, start, end in zip(terms.rounds.tolist(), terms.starts, terms.starts[1:], strict=False):
        totals, chances = _multinomial(rounds, terms.values[start:end], terms.chances[start:end])
        points, masses = (totals[:, None] + points).ravel(), (chances[:, None] * masses).ravel()
    order = points.argsort()
    return points[order], masses[order]
