"""Finds the averages and rounded totals at either end of a log, by their stakes and payouts.

A real round can equal the average: with flat stakes, a push does so whenever the log breaks even. So an average
must also differ from the rounds in some way, or come with a total that leaves it out.
"""

from dataclasses import dataclass
from itertools import product
from math import sqrt

import numpy as np

from oddsdb.auditing.log.total_rows import Places, Rows

# At each end.
MOST_END_ROWS = 4
# Rounding changes no figure by more than this share.
_COARSEST = 0.1
_CENT = 0.01
# If a larger share of the rounds pay a multiple that no other does, one more such round is no surprise.
_MOST_UNIQUE = 0.02


@dataclass(frozen=True)
class Sums:
    count: int
    stake: float
    payout: float

    def without(self, rows: Rows) -> "Sums":
        return Sums(self.count - len(rows), self.stake - rows.stakes.sum(), self.payout - rows.payouts.sum())


def _last_digit(amount: float) -> float:
    """What it is worth: 0.01 for 1.75, and 1 for 200."""
    return 10.0 ** -len(np.format_float_positional(amount).partition(".")[2])


def _shows(row: Rows, stake: float, payout: float, most_error: float = 1, drift: float = 0) -> bool:
    """Whether the row has these amounts, rounded or cut to its own digits, give or take `drift`."""
    for shown, true in ((row.stakes[0], stake), (row.payouts[0], payout)):
        error = min(_last_digit(shown), most_error) * 0.999 + drift
        if abs(shown - true) > min(error, _COARSEST * abs(true)) + 1e-9 * stake:
            return False
    return True


def _is_labelled(row: Rows, rounds: Rows) -> bool:
    return bool(rounds.is_numbered.all() and not row.is_numbered[0])


def _is_total(row: Rows, rounds: Rows, sums: Sums) -> bool:
    # The rounds may have been added up before each was rounded to cents.
    if not _shows(row, sums.stake, sums.payout, drift=_CENT / 2 * sqrt(sums.count)):
        return False
    if _is_labelled(row, rounds):
        return True
    is_exact = _shows(row, sums.stake, sums.payout, most_error=0)
    is_outsize = sums.count > 4 and row.stakes[0] > 2 * rounds.stakes.max()
    return bool(sums.count > 2 and sums.payout and (is_exact or is_outsize))


def _is_average(row: Rows, sums: Sums, most_error: float = 1) -> bool:
    return _shows(row, sums.stake / sums.count, sums.payout / sums.count, most_error)


def _is_clearly_average(row: Rows, rounds: Rows, sums: Sums) -> bool:
    if _is_labelled(row, rounds):
        return _is_average(row, sums)
    if sums.count < 3 or not _is_average(row, sums, most_error=_CENT):
        return False
    multiples, times_paid = np.unique(rounds.multiples, return_counts=True)
    if row.multiples[0] == 1 or row.multiples[0] in multiples:
        return False
    return bool(row.stakes[0] not in rounds.stakes or np.sum(times_paid == 1) <= _MOST_UNIQUE * len(rounds))


def _are_summaries(ends: Rows, rounds: Rows, sums: Sums) -> bool:
    rows = [ends[n : n + 1] for n in range(len(ends))]
    not_totals = [row for row in rows if not _is_total(row, rounds, sums)]
    if len(not_totals) < len(rows):
        return all(_is_average(row, sums) for row in not_totals)
    return all(_is_clearly_average(row, rounds, sums) for row in rows)


def end_summaries(rows: Rows, whole: Sums) -> Places:
    """The places of averages and totals. `rows` may lack the middle of the log, which `whole` adds up.

    >>> stakes, payouts = np.array([[1, 2, 3, 1, 7, 1.75], [0, 4, 0, 2, 6, 1.5]])
    >>> end_summaries(Rows(stakes, payouts, stakes > 0), Sums(6, 15.75, 13.5)).tolist()
    [4, 5]
    """
    counts = range(MOST_END_ROWS + 1)
    for top, bottom in sorted(product(counts, counts), key=sum, reverse=True):
        if 0 < top + bottom <= len(rows) - 2:
            rounds = slice(top, len(rows) - bottom)
            places = np.delete(np.arange(len(rows)), rounds)
            if _are_summaries(rows[places], rows[rounds], whole.without(rows[places])):
                return places
    return np.array([], dtype=np.intp)
