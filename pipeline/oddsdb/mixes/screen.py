"""Proves at little cost that most rows of a file are not far out, so that only the others need be solved.

That takes a lower bound on the chance P of a row's tail. Let the rounds follow other chances instead, under which
the tail has the chance Q. Relative entropy cannot grow when rounds are boiled down to one event, so

    -log P <= (the rounds' relative entropy + log 2) / Q.

Cantelli's inequality gives Q from the mean and the variance under those other chances. Any choice of them gives a
true bound. We try the bet's own, tilted towards the tail by various amounts.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import log

import numpy as np

from oddsdb.mixes.pays import Pays
from oddsdb.mixes.pools import NOISE, Entry
from oddsdb.risk.totals.summands import Doubles

# The tilts that are tabled for a bet, per deviation of one round, and those that a row tries, per deviation of its win.
_TABLED, _TRIED = np.geomspace(1e-7, 1e7, 320), np.geomspace(0.5, 1e5, 50)
# A result counts for no more than this, over the tilt. Cutting it only thins the tail, and a jackpot would swamp the
# variance.
_CUT = 3.0
_ROWS_AT_ONCE = 10_000


def _tilted(pays: Pays, sign: int) -> tuple[Doubles, Doubles]:
    """The tilts, and for each one round's relative entropy, and the mean and variance of `sign` times its win."""
    tilts = _TABLED[:, None] / (pays.variance**0.5 or 1)
    gaps = np.minimum(-sign * (pays.nets - pays.mean), _CUT / tilts)
    top = gaps.max(axis=1, keepdims=True)
    exponents = tilts * (gaps - top)
    weights = pays.chances * np.exp(exponents)
    scale = weights.sum(axis=1, keepdims=True)
    chances = weights / scale
    # The plain logarithm loses the digits of a small tilt.
    less_one = np.expm1(exponents) @ pays.chances
    log_scale = np.where(less_one > -0.5, np.log1p(np.maximum(less_one, -0.5)), np.log(scale[:, 0]))
    entropy = np.maximum((chances * exponents).sum(axis=1) - log_scale, 0)
    mean = (chances * gaps).sum(axis=1)
    variance = (chances * (gaps - mean[:, None]) ** 2).sum(axis=1)
    return tilts[:, 0], np.array([entropy, mean - sign * pays.mean, variance])


def _beyond(entries: Sequence[Entry], level: float, sign: int) -> Doubles:
    """How many deviations each win lies beyond the furthest whose tail is sure to have more than this chance."""
    parts = defaultdict(list)
    for row, entry in enumerate(entries):
        for paid, count in entry.played:
            parts[paid.favouring(sign)].append((row, count, float(paid.stake)))
    columns = {pays: tuple(map(np.array, zip(*own, strict=True))) for pays, own in parts.items()}
    variances, turnovers = np.zeros((2, len(entries)))
    for pays, (rows, rounds, stakes) in columns.items():
        np.add.at(variances, rows, rounds * stakes**2 * pays.variance)
        np.add.at(turnovers, rows, rounds * stakes)
    deviations = np.maximum(np.sqrt(variances), NOISE * turnovers)

    entropy, mean, variance = sums = np.zeros((3, len(entries), len(_TRIED)))
    for pays, (rows, rounds, stakes) in columns.items():
        tilts, table = _tilted(pays, sign)
        places = np.minimum(tilts.searchsorted(np.outer(stakes / deviations[rows], _TRIED)), len(tilts) - 1)
        for power, (total, of_one_round) in enumerate(zip(sums, table, strict=True)):
            np.add.at(total, rows, (rounds * stakes**power)[:, None] * of_one_round[places])
    needed = (entropy + log(2)) / -log(level)
    can_serve = needed < 1
    reach = mean - np.sqrt(variance * needed / np.where(can_serve, 1 - needed, 1))
    furthest = np.where(can_serve, reach, -np.inf).max(axis=1)

    wins = [
        sign * (float(entry.line.win or 0) - entry.extra_win)
        - entry.line.win_error
        - entry.rounded_rounds * entry.bet.most_rounding(sign)
        for entry in entries
    ]
    beyond: Doubles = (wins - NOISE * turnovers - furthest) / deviations
    return beyond


def suspects(entries: Sequence[Entry], level: float) -> list[Entry]:
    """All whose p-value could be `level` or less, the furthest out first."""
    found = []
    for start in range(0, len(entries), _ROWS_AT_ONCE):
        some = entries[start : start + _ROWS_AT_ONCE]
        beyond = np.maximum(*(_beyond(some, level / 2, sign) for sign in (1, -1)))
        found += [(-far, entry) for far, entry in zip(beyond.tolist(), some, strict=True) if not far < 0]
    return [entry for _, entry in sorted(found, key=lambda each: each[0])]
