"""The law of a total that has few enough combinations of outcomes to list them."""

from math import comb, log

import numpy as np
from scipy.special import gammaln

from oddsdb.risk.totals.laws import Table
from oddsdb.risk.totals.summands import Doubles, Terms

MOST_LISTED = 2**12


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


def listed(terms: Terms) -> Table | None:
    """None if the combinations are too many."""
    combinations = 1
    for rounds, size in zip(terms.rounds.tolist(), terms.sizes.tolist(), strict=True):
        if (combinations := combinations * comb(rounds + size - 1, size - 1)) > MOST_LISTED:
            return None
    totals, masses = np.zeros(1), np.ones(1)
    for term, rounds in enumerate(terms.rounds.tolist()):
        entries = terms.entries(term)
        sums, chances = _multinomial(rounds, terms.values[entries], terms.chances[entries])
        totals, masses = (sums[:, None] + totals).ravel(), (chances[:, None] * masses).ravel()
    order = totals.argsort()
    return Table(totals[order], masses[order])
