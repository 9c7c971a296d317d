"""A table's columns of numbers. Each knows its decimal mark and its unit, and names a cell that it cannot read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TypeVar

from oddsdb.core.errors import OddsError, at
from oddsdb.intake.tables.headers import heading_scale, words_of
from oddsdb.intake.tables.rows import Row
from oddsdb.intake.tables.table import InputTable, TakeNote
from oddsdb.intake.values.numbers import (
    Cell,
    Mark,
    fraction_of,
    marks_hinted,
    marks_shown,
    read_number,
    readings,
    settle_marks,
)

Value = TypeVar("Value")
# Reads a number with its column's decimal mark.
ReadNumber = Callable[[Cell], Decimal]

_MOST_KEPT = 100_000
_MAX_EXPONENT = 60


def exact(number: Decimal) -> Fraction:
    """A decimal that fills a spreadsheet's 15 digits stands for the simple fraction that it rounds, if there is one.

    >>> exact(Decimal("0.0277777777777778")), exact(Decimal("0.0278"))
    (Fraction(1, 36), Fraction(139, 5000))
    """
    if number and abs(number.adjusted()) > _MAX_EXPONENT:
        raise OddsError(f"{number} is past the limit of 10 to the power of ±{_MAX_EXPONENT}.")
    value = Fraction(number or 0)
    if len(number.as_tuple().digits) < 14:
        return value
    simple = value.limit_denominator(10**6)
    return simple if abs(simple - value) <= abs(value) / (2 * 10**14) else value


def ratio(cell: Cell, read: ReadNumber) -> Fraction:
    """A number, a fraction such as `7/6` or `1 1/2`, or a percentage."""
    return fraction_of(cell, lambda part: exact(read(part)))


@dataclass
class NumberColumn:
    table: InputTable
    place: int
    rows: Sequence[Row]
    mark: Mark | None
    # Set while the mark is that of other columns, and no cell has depended on it yet.
    note: TakeNote | None = None

    @property
    def heading(self) -> str:
        return self.table.header[self.place] if self.place < len(self.table.header) else ""

    def __str__(self) -> str:
        return f"{self.table}, column {self.heading!r}" if self.heading else str(self.table)

    def number(self, cell: Cell) -> Decimal:
        number = read_number(cell, self.mark, self.table.delimiter)
        is_rewritten = isinstance(cell, str) and str(number) != cell
        if self.note and is_rewritten and len(set(readings(str(cell)).values())) > 1:
            self.note(
                f"{self}: {cell!r} is read as {number}, by the decimal mark of the other columns. "
                "--decimal-mark decides it."
            )
            self.note = None
        return number

    def reader(self, parse: Callable[[Cell, ReadNumber], Value]) -> Callable[[Row], Value]:
        """Reads a row's cell with `parse`, and each distinct cell once."""
        known: dict[str, Value] = {}

        def read(row: Row) -> Value:
            # By `repr`, since equal decimals may be printed with more or fewer digits.
            if (key := repr(cell := row.at(self.place))) not in known:
                if len(known) == _MOST_KEPT:
                    known.clear()
                try:
                    known[key] = parse(cell, self.number)
                except OddsError as error:
                    raise OddsError(f"{self.table.place(row.number, self.place)}: {error}") from error
            return known[key]

        return read

    def unit(self, is_money: bool = False, may_be_percent: bool = True) -> Fraction:
        """What its heading multiplies the numbers by. A percent sign is left to `percent_scale`, or refused."""
        with at(self.table):
            return heading_scale(self.heading.replace("%", "") if may_be_percent else self.heading, is_money)

    @property
    def is_headed_percent(self) -> bool:
        words = set(words_of(self.heading).split())
        return "%" in self.heading or bool(words & {"percent", "percentage", "pct", "prozent"})

    def percent_scale(self) -> Fraction | None:
        """What turns the stored numbers into shares, if a worksheet shows them all as percentages."""
        if not self.table.worksheet:
            return None
        formats = self.table.worksheet.percent_formats
        numbers = (row for row in self.rows if isinstance(cell := row.at(self.place), Decimal) and cell)
        is_text = {formats.get(self.table.in_file(r.number, self.place)) for r in numbers if not r.is_summary}
        if True in is_text and len(is_text) > 1:
            raise OddsError(
                f"{self}: only some cells have a % sign as text in their format. Format all alike."
            )
        if is_text == {True}:
            return Fraction(1, 100)
        return Fraction(1) if is_text == {False} else None


def number_columns(
    table: InputTable, rows: Sequence[Row], places: Iterable[int], given: Mark | None, note: TakeNote
) -> dict[int, NumberColumn]:
    """A column's decimal mark is the `given` one, or the one that its cells show, or that of the other columns."""
    shown = {place: marks_shown(row.at(place) for row in rows) for place in places}
    if not any(shown.values()) and table.delimiter != ",":
        shown = {place: marks_hinted(row.at(place) for row in rows) for place in shown}
    marks = settle_marks(shown, given)
    borrowed = {place for place, mark in marks.items() if mark and not given and not shown[place]}
    return {n: NumberColumn(table, n, rows, marks[n], note if n in borrowed else None) for n in marks}
