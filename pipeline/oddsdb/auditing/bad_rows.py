"""The list of rows that raise an alarm by themselves: the first few in notes, and all in a file."""

import csv
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Literal, NamedTuple, TextIO

import polars as pl

from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.log.rounds import Log
from oddsdb.core.errors import OddsError
from oddsdb.core.words import counted
from oddsdb.delivery.files import writing_file
from oddsdb.delivery.sheets.csv_files import guarded
from oddsdb.runtime.paths import StrPath, user_path
from oddsdb.runtime.progress import note

Problem = Literal["impossible", "mismatched"]

PROBLEMS: dict[Problem, str] = {
    "impossible": "with a payout that the bet cannot produce",
    "mismatched": "that the seeds do not bear out",
}
NOTED = 5
COLUMNS = ("file", "row", "bet_id", "problem", "stake", "payout", "possible_payout", "drawn_multiplier")


@dataclass(frozen=True)
class BadRow:
    """`multiplier` is the bet's nearest one or, for a round that was recomputed, the one that was due."""

    problem: Problem
    ordinal: int
    bet: AuditedBet
    stake: float
    payout: float
    multiplier: Fraction
    drawn: str = ""


class ListedRow(NamedTuple):
    """A bad row in words."""

    problem: Problem
    place: str
    bet: str
    stake: str
    payout: str
    possible: str
    drawn: str


def bad_rows_in_words(result: pl.DataFrame) -> list[str]:
    """How many of each kind an audit's result has."""
    counts = {what: int(result[f"{problem}_rows"].sum()) for problem, what in PROBLEMS.items()}
    return [f"{counted(count, 'row')} {what}" for what, count in counts.items() if count]


@contextmanager
def bad_rows_file(name: StrPath | None) -> Iterator[TextIO | None]:
    if not name:
        yield None
        return
    if (path := user_path(name)).is_dir() or path.suffix.lower() not in (".csv", ".txt"):
        raise OddsError(f"--bad-rows writes a CSV file, and {path} is none. Name one such as bad-rows.csv.")
    with writing_file(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
        yield file


def _amount(value: float) -> str:
    return f"{value:.15g}" if abs(value) >= 1e-4 or not value else f"{value:.18f}".rstrip("0")


class BadRows:
    """The first `most` of each problem are `kept`. If the house has games, the file ends with their names."""

    def __init__(self, first_log: Log, file: TextIO | None, most: int) -> None:
        self._with_names, self._most = bool(first_log.options.games), most
        self.kept: list[ListedRow] = []
        self._counts: Counter[Problem] = Counter()
        self._writer = csv.writer(file, lineterminator="\n") if file else None
        # The connection itself is busy handing over the rows.
        cursor = first_log.stream.connection.cursor()
        self._guard = cache(lambda text: cursor.execute(f"select {guarded('$1')}", [text]).fetchall()[0][0])
        if self._writer:
            self._writer.writerow([*COLUMNS, *["name"] * self._with_names])

    def wants(self, problem: Problem) -> bool:
        return bool(self._writer) or self._counts[problem] < self._most

    def add(self, log: Log, bad: BadRow) -> None:
        row, bet = log.stream.row_number(bad.ordinal), bad.bet
        amounts = bad.stake, bad.payout, bet.rules.paid(bad.stake, bad.multiplier)
        stake, payout, possible = map(_amount, amounts)
        if self._writer:
            # An id that starts with a letter is no formula, and there may be very many.
            bet_id = bet.bet_id if bet.bet_id[0].isalpha() else self._guard(bet.bet_id)
            file = self._guard(log.stream.file.name)
            name = [self._guard(bet.name)] if self._with_names else []
            self._writer.writerow((file, row, bet_id, bad.problem, stake, payout, possible, bad.drawn, *name))
        self._counts[bad.problem] += 1
        if self._counts[bad.problem] <= self._most:
            place = log.table.place(row)
            self.kept.append(ListedRow(bad.problem, place, str(bet), stake, payout, possible, bad.drawn))
            why = f"Its seeds draw {bad.drawn}, which pays" if bad.drawn else "The nearest possible payout is"
            if self._counts[bad.problem] <= NOTED:
                note(f"{place}: {bet} paid {payout} on a stake of {stake}. {why} {possible}.")
