"""Finds a log's totals, subtotals and averages by their stakes and payouts, whatever their labels say.

Among many rounds, some equal the sum of their neighbours or the average by chance. So a match alone counts for
nothing: the row must also differ from the rounds in some way, and subtotals must account for every row from the start.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.intp]

# Averages and rounded totals are looked for in so many rows at each end.
END_ROWS = 4
_NONE: Places = np.array([], dtype=np.intp)
# A total may be stated at the top, at the end and once more.
_MOST_COPIES = 3
# Subtotals must cover this many rounds if they reach the end of the log, and this many if they stop before it.
_COVERED_TO_THE_END, _COVERED_IN_PART = 3, 8
_CENT = 0.01


class Sums(NamedTuple):
    rounds: int
    stake: float
    payout: float

    def less(self, rows: "Rows") -> "Sums":
        return Sums(self.rounds - len(rows), self.stake - rows.stakes.sum(), self.payout - rows.payouts.sum())


@dataclass(frozen=True)
class Rows:
    """In the order of the file. A row `is_numbered` if its first cell starts with a digit, as an id or a time does."""

    stakes: NDArray[np.float64]
    payouts: NDArray[np.float64]
    is_numbered: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.stakes)

    def __getitem__(self, chosen: Places | slice) -> "Rows":
        return Rows(self.stakes[chosen], self.payouts[chosen], self.is_numbered[chosen])

    def others(self, places: Places) -> Places:
        return np.delete(np.arange(len(self)), places)

    def add_up_to(self, sums: Sums) -> bool:
        own = self.stakes.sum(), self.payouts.sum()
        return bool(np.allclose(own, (sums.stake, sums.payout), rtol=1e-9, atol=1e-12 * sums.stake))

    @property
    def multiples(self) -> NDArray[np.float64]:
        """Payout per stake, without float noise."""
        return np.round(self.payouts / self.stakes, 6)


def _are_labelled(rows: Rows, rounds: Rows) -> NDArray[np.bool_]:
    """Which have a label where every round has a number."""
    return ~rows.is_numbered & rounds.is_numbered.all()


def _stand_out(rows: Rows, rounds: Rows) -> NDArray[np.bool_]:
    """Which are labelled, or pay a multiple of the stake that no round pays."""
    return _are_labelled(rows, rounds) | ~np.isin(rows.multiples, rounds.multiples)


def _shows(row: Rows, stake: float, payout: float, coarsest: float = 1, drift: float = 0) -> bool:
    """Whether the row has these amounts, rounded or cut to its own last digit, give or take `drift`.

    That digit counts for no more than `coarsest`, and no rounding changes an amount by over a tenth.
    """
    for shown, true in ((row.stakes[0], stake), (row.payouts[0], payout)):
        last_digit = 10.0 ** -len(np.format_float_positional(shown).partition(".")[2])
        error = min(0.999 * min(last_digit, coarsest) + drift, abs(true) / 10)
        if abs(shown - true) > error + 1e-9 * stake:
            return False
    return True


def _is_total(row: Rows, rounds: Rows, sums: Sums) -> bool:
    # The rounds may have been added up before each was rounded to cents.
    if not _shows(row, sums.stake, sums.payout, drift=_CENT / 2 * sqrt(sums.rounds)):
        return False
    # Doubling a lost stake also gives the sum of all earlier rows. So a total without a label needs two of these.
    is_exact = row.add_up_to(sums)
    sums_wins = sums.rounds > 2 and row.payouts[0] != 0
    is_huge = sums.rounds > 4 and row.stakes[0] > 2 * rounds.stakes.max()
    return bool(_are_labelled(row, rounds)[0]) or sum([is_exact, sums_wins, is_huge]) >= 2


def _is_average(row: Rows, rounds: Rows, sums: Sums, is_beside_total: bool) -> bool:
    stake, payout = sums.stake / sums.rounds, sums.payout / sums.rounds
    if is_beside_total or _are_labelled(row, rounds)[0]:
        return _shows(row, stake, payout)
    # With flat stakes, a push equals the average whenever the log breaks even.
    if sums.rounds < 3 or row.multiples[0] == 1 or not _shows(row, stake, payout, coarsest=_CENT):
        return False
    multiples, times_paid = np.unique(rounds.multiples, return_counts=True)
    # Where many rounds pay a multiple of their own, as in a slot, a new one says little. Then the stake must be new.
    new_multiples_are_rare = np.sum(times_paid == 1) <= 0.02 * len(rounds)
    return row.multiples[0] not in multiples and (
        new_multiples_are_rare or row.stakes[0] not in rounds.stakes
    )


def _end_rows(rows: Rows, whole: Sums) -> Places:
    """The most rows at the two ends of which each is a total or an average of those between."""
    for top, bottom in sorted(product(range(END_ROWS + 1), repeat=2), key=sum, reverse=True):
        if 0 < top + bottom <= len(rows) - 2:
            places: Places = np.r_[:top, len(rows) - bottom : len(rows)]
            rounds, sums = rows[top : len(rows) - bottom], whole.less(rows[places])
            ends = [rows[place : place + 1] for place in places]
            not_totals = [row for row in ends if not _is_total(row, rounds, sums)]
            if all(_is_average(row, rounds, sums, len(not_totals) < len(ends)) for row in not_totals):
                return places
    return _NONE


class _Section(NamedTuple):
    """The rows from `start` to before `end`: a `subtotal` with its rounds, or a total of subtotals by itself."""

    start: int
    end: int
    subtotal: int


def _blocks_above(rows: Rows, times: int) -> tuple[Places, Places]:
    """The rows that, taken so many `times`, equal the sum of those right above them, and where each block starts."""
    stakes, payouts = (np.cumsum(np.append(0.0, amounts[:-1])) for amounts in (rows.stakes, rows.payouts))
    noise = 1e-13 * (stakes[-1] + abs(payouts[-1])) + 1e-9 * rows.stakes
    wanted = stakes - times * rows.stakes
    starts = np.searchsorted(stakes, wanted - noise)
    fits = abs(stakes[starts] - wanted) <= noise
    fits &= abs(payouts - payouts[starts] - times * rows.payouts) <= noise
    (places,) = np.nonzero(fits & (starts < np.arange(len(rows))))
    return places, starts[places]


def _possible_sections(rows: Rows, is_below: bool) -> Iterator[_Section]:
    """One for each row that sums its neighbours, even by chance. `is_below` is where subtotals stand."""
    count = len(rows)
    # A total of subtotals is half of the rows that it spans, which hold every round twice. One level up, a third.
    for times in (1, 2, 3):
        # Upside down, a subtotal above its rounds is below them.
        places, starts = _blocks_above(rows if is_below else rows[::-1], times)
        for place, start in zip(places.tolist(), starts.tolist(), strict=True):
            subtotal = place if is_below else count - 1 - place
            if times > 1:
                # The rows that it spans are in sections of their own.
                yield _Section(subtotal, subtotal + 1, subtotal)
            elif is_below:
                yield _Section(start, subtotal + 1, subtotal)
            else:
                yield _Section(subtotal, count - start, subtotal)


def _longest_chain(sections: Iterator[_Section]) -> list[_Section]:
    """The sections that reach furthest from row 0, if each must start where the one before ends.

    >>> chain = _longest_chain(iter([_Section(0, 3, 2), _Section(2, 9, 8), _Section(3, 7, 6)]))
    >>> [section.subtotal for section in chain]
    [2, 6]
    """
    reachable_by_end: dict[int, _Section] = {}
    for section in sorted(sections):
        if section.start == 0 or section.start in reachable_by_end:
            reachable_by_end.setdefault(section.end, section)
    backwards, end = [], max(reachable_by_end, default=0)
    while end > 0:
        backwards.append(reachable_by_end[end])
        end = reachable_by_end[end].start
    return backwards[::-1]


def _subtotals(rows: Rows) -> Places:
    for is_below in (True, False):
        if not (chain := _longest_chain(_possible_sections(rows, is_below))):
            continue
        starts, ends, places = np.array(chain, dtype=np.intp).T
        sizes = ends - starts - 1
        # A round that repeats its neighbour looks like the subtotal of one row, which therefore proves nothing.
        is_telling = _stand_out(rows[places], rows[rows[: ends[-1]].others(places)]) & (sizes > 1)
        covered = sizes[is_telling].sum()
        if ends[-1] == len(rows) and covered >= _COVERED_TO_THE_END:
            return np.asarray(places)
        if covered >= _COVERED_IN_PART:
            return np.asarray(places[: np.flatnonzero(is_telling)[-1] + 1])
    return _NONE


def _summary_table(rows: Rows) -> Places:
    """A few rows at the end or the top, such as one for each brand, that together add up all the rounds."""
    half = Sums(len(rows), rows.stakes.sum() / 2, rows.payouts.sum() / 2)
    for order in (np.arange(len(rows))[::-1], np.arange(len(rows))):
        size = np.searchsorted(np.cumsum(rows.stakes[order]), half.stake * (1 - 1e-9)) + 1
        table, rounds = rows[order[:size]], rows[order[size:]]
        if 1 < size <= len(rows) / 3 and table.add_up_to(half) and _stand_out(table, rounds).any():
            return order[:size]
    return _NONE


def _exact_sums(rows: Rows, whole: Sums) -> Places:
    """A grand total has the largest stake. It may stand anywhere, so subtotals are first looked for without it."""
    largest = np.flatnonzero(rows.stakes == rows.stakes.max())
    if len(largest) <= min(_MOST_COPIES, len(rows) - 2) and not np.ptp(rows.payouts[largest]):
        total, kept = rows[largest[:1]], rows.others(largest)
        for find in (lambda _: _NONE, _subtotals, _summary_table):
            places = np.union1d(largest, kept[find(rows[kept])])
            sums = whole.less(rows[places])
            if total.add_up_to(sums) and _is_total(total, rows[rows.others(places)], sums):
                return places
    return subtotals if len(subtotals := _subtotals(rows)) else _summary_table(rows)


def total_rows(rows: Rows, whole: Sums) -> Places:
    """The places of totals, subtotals and averages. `rows` may lack the middle of the log, which `whole` adds up.

    >>> stakes, payouts = np.array([[1, 2, 3, 4, 1, 5, 8], [2, 0, 2, 0, 2, 2, 4]], dtype=float)
    >>> total_rows(Rows(stakes, payouts, stakes > 0), Sums(7, 24, 12)).tolist()
    [2, 5, 6]
    """
    if len(rows) < 3:
        return _NONE
    sums = _exact_sums(rows, whole)
    kept = rows.others(sums)
    return np.union1d(sums, kept[_end_rows(rows[kept], whole.less(rows[sums]))])
