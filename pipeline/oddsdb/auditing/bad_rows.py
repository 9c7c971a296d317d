"""The list of rows that raise an alarm by themselves: the first few in notes, and all in a file."""

import csv
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Literal, TextIO

from duckdb import DuckDBPyConnection

from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.rules import PayoutRules
from oddsdb.delivery.sheets.csv_files import guarded
from oddsdb.runtime.progress import note

Problem = Literal["impossible", "mismatched"]

NOTED = 5
COLUMNS = ("file", "row", "bet_id", "problem", "stake", "payout", "possible_payout", "drawn_multiplier")


@dataclass(frozen=True)
class BadRow:
    """`multiplier` is the bet's nearest one or, for a round that was recomputed, the one that was due."""

    problem: Problem
    ordinal: int
    bet_id: str
    stake: float
    payout: float
    multiplier: Fraction
    drawn: str = ""


def _amount(value: float) -> str:
    return f"{value:.15g}" if abs(value) >= 1e-4 or not value else f"{value:.18f}".rstrip("0")


class BadRows:
    def __init__(self, connection: DuckDBPyConnection, rules: PayoutRules, file: TextIO | None) -> None:
        self._rules = rules
        self._noted: Counter[Problem] = Counter()
        self._writer = csv.writer(file, lineterminator="\n") if file else None
        # The connection itself is busy handing over the rows.
        cursor = connection.cursor()
        self._guard = cache(lambda text: cursor.execute(f"select {guarded('$1')}", [text]).fetchall()[0][0])
        if self._writer:
            self._writer.writerow(COLUMNS)

    def wants(self, problem: Problem) -> bool:
        return bool(self._writer) or self._noted[problem] < NOTED

    def add(self, log: Log, bad: BadRow) -> None:
        row = log.stream.row_number(bad.ordinal)
        stake, payout, possible = map(
            _amount, (bad.stake, bad.payout, self._rules.paid(bad.stake, bad.multiplier))
        )
        if self._writer:
            # An id that starts with a letter is no formula, and there may be very many.
            bet_id = bad.bet_id if bad.bet_id[0].isalpha() else self._guard(bad.bet_id)
            file = self._guard(log.stream.file.name)
            self._writer.writerow((file, row, bet_id, bad.problem, stake, payout, possible, bad.drawn))
        if self._noted[bad.problem] < NOTED:
            self._noted[bad.problem] += 1
            reason = (
                f"Its seeds draw {bad.drawn}, which pays" if bad.drawn else "The nearest possible payout is"
            )
            note(
                f"{log.table.place(row)}: {bad.bet_id} paid {payout} on a stake of {stake}. {reason} {possible}."
            )
