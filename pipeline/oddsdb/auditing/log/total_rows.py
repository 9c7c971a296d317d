"""Finds the rows of a log that add up other rows, by their stakes and payouts alone.

Among many rounds, some equal the sum of their neighbours by chance. So a lone match counts for nothing: summary rows
must account for every row from the start of the log on.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.intp]

_NONE: Places = np.array([], dtype=np.intp)
# A total may be stated at the top, at the end and once more.
_MOST_COPIES = 3
# Subtotals that stop before the end of the log must cover this many rounds.
_FEWEST_COVERED = 8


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

    @property
    def multiples(self) -> NDArray[np.float64]:
        """Payout per stake, without float noise."""
        return np.round(self.payouts / self.stakes, 6)

    def followed_by(self, later: "Rows") -> "Rows":
        return Rows(
            np.append(self.stakes, later.stakes),
            np.append(self.payouts, later.payouts),
            np.append(self.is_numbered, later.is_numbered),
        )

    def others(self, places: Places) -> Places:
        return np.delete(np.arange(len(self)), places)


class _Section(NamedTuple):
    """The rows from `start` to before `end`: a `subtotal` with its rounds, or a total of subtotals by itself."""

    start: int
    end: int
    subtotal: int


def _add_up_alike(some: Rows, others: Rows) -> bool:
    first, second = [(rows.stakes.sum(), rows.payouts.sum()) for rows in (some, others)]
    return bool(np.allclose(first, second, rtol=1e-9, atol=0))


def _stand_out(summaries: Rows, rounds: Rows) -> NDArray[np.bool_]:
    """Which have a label where every round has a number, or pay a multiple of the stake that no round pays."""
    is_labelled = ~summaries.is_numbered & rounds.is_numbered.all()
    return np.asarray(is_labelled | ~np.isin(summaries.multiples, rounds.multiples))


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
        chain = _longest_chain(_possible_sections(rows, is_below))
        if not chain:
            continue
        starts, ends, places = np.array(chain, dtype=np.intp).T
        sizes = ends - starts - 1
        # A round that repeats its neighbour looks like the subtotal of one row, which therefore proves nothing.
        is_telling = _stand_out(rows[places], rows[rows[: ends[-1]].others(places)]) & (sizes > 1)
        covered = sizes[is_telling].sum()
        if ends[-1] == len(rows) and covered >= 3:
            return np.asarray(places)
        if covered >= _FEWEST_COVERED:
            return np.asarray(places[: np.flatnonzero(is_telling)[-1] + 1])
    return _NONE


def _summary_table(rows: Rows) -> Places:
    """A few rows at the end or the top, such as one for each brand, that together add up all the rounds."""
    for order in (np.arange(len(rows))[::-1], np.arange(len(rows))):
        size = np.searchsorted(np.cumsum(rows.stakes[order]), rows.stakes.sum() / 2 * (1 - 1e-9)) + 1
        table, rounds = rows[order[:size]], rows[order[size:]]
        if 1 < size <= len(rows) / 3 and _add_up_alike(table, rounds) and _stand_out(table, rounds).any():
            return order[:size]
    return _NONE


def _is_total(total: Rows, rounds: Rows) -> bool:
    """Doubling a lost stake also gives the sum of all earlier rows, so losses alone need more to show for it."""
    if len(rounds) < 2 or not _add_up_alike(total, rounds):
        return False
    if total.payouts[0] and len(rounds) > 2:
        return True
    is_labelled = rounds.is_numbered.all() and not total.is_numbered[0]
    return bool(is_labelled or (len(rounds) > 4 and total.stakes[0] > 2 * rounds.stakes.max()))


def summary_rows(rows: Rows) -> Places:
    """The places of totals and subtotals.

    >>> stakes, payouts = np.array([[1, 2, 3, 4, 1, 5, 8], [2, 0, 2, 0, 2, 2, 4]], dtype=float)
    >>> summary_rows(Rows(stakes, payouts, stakes > 0)).tolist()
    [2, 5, 6]
    """
    if len(rows) < 3:
        return _NONE
    largest = np.flatnonzero(rows.stakes == rows.stakes.max())
    if len(largest) <= min(_MOST_COPIES, len(rows) - 2) and not np.ptp(rows.payouts[largest]):
        total, kept = rows[largest[:1]], rows.others(largest)
        rest = rows[kept]
        if _is_total(total, rest):
            return largest
        for find in (_subtotals, _summary_table):
            if len(inner := find(rest)) and _is_total(total, rest[rest.others(inner)]):
                return np.union1d(largest, kept[inner])
    return subtotals if len(subtotals := _subtotals(rows)) else np.sort(_summary_table(rows))
