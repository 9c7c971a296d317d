"""Reads the cells of a paytable's columns, each by its decimal mark and the unit in its heading."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.cell_formats import percent_scales
from oddsdb.intake.tables.headers import Role, words_of
from oddsdb.intake.tables.heading_units import heading_scale
from oddsdb.intake.tables.layout import Layout
from oddsdb.intake.tables.rows import Cell, Row
from oddsdb.intake.values.numbers import (
    marks_hinted,
    marks_shown,
    read_number,
    readings,
    scale_word,
    settle_marks,
)
from oddsdb.paytables.cells import Chance, Reader, ratio, read_chance
from oddsdb.paytables.columns import (
    ONE_IN,
    Columns,
)
from oddsdb.paytables.options import Options
from oddsdb.paytables.outcome_rows import (
    is_labelled_total,
)
from oddsdb.paytables.prize_stake import is_in_stakes
from oddsdb.paytables.prizes import Prize, read_prize

Note = Callable[[str], None]


def _readers(
    layout: Layout, columns: Columns, rows: list[Row], options: Options, note: Note
) -> dict[int, Reader]:
    shown = {place: marks_shown(row.at(place) for row in rows) for place in columns.numbers}
    if not any(shown.values()) and layout.delimiter != ",":
        shown[columns.payout] = marks_hinted(row.at(columns.payout) for row in rows)
    marks = settle_marks(shown, options.decimal_mark)
    told = set()

    def read(place: int, cell: Cell) -> Decimal:
        number = read_number(cell, marks[place], layout.delimiter)
        is_by_file = marks[place] and not shown[place] and not options.decimal_mark and place not in told
        if (
            is_by_file
            and isinstance(cell, str)
            and len(set(readings(cell).values())) > 1
            and str(number) != cell
        ):
            told.add(place)
            note(
                f"{layout}, column {layout.header[place]!r}: {cell!r} is read as {number}, by the decimal mark of "
                "the other columns. --decimal-mark decides it."
            )
        return number

    return {place: partial(read, place) for place in marks}


def _whole(cell: Cell, read: Reader) -> int:
    """`4`, `Pick 4` or `4 spots`."""
    digits = (
        re.fullmatch(r"[a-zäöü]+ ?(\d+)|(\d+)[ -]?[a-zäöü]+", cell.lower()) if isinstance(cell, str) else None
    )
    number = ratio(digits[1] or digits[2] if digits else cell, read)
    if number.denominator != 1 or number < 0:
        raise OddsError(f"{str(cell)[:60]!r} is not a whole number from 0.")
    return int(number)


def _weight(cell: Cell, read: Reader) -> Fraction:
    if (weight := ratio(cell, read)) < 0:
        raise OddsError(f"The weight {str(cell)[:60]!r} is negative.")
    return weight


def scale_of(layout: Layout, place: int, is_money: bool = False) -> Fraction:
    """A percent sign is left to the column's own reader."""
    try:
        return heading_scale(layout.header[place].replace("%", ""), is_money)
    except OddsError as error:
        raise OddsError(f"{layout}: {error}") from error


def is_one_in_heading(heading: str) -> bool:
    return bool(
        Role("", "", ONE_IN).matches([heading]) or re.search(r"\b(1|one|eins) in\b", words_of(heading))
    )


def _chance_reader(
    layout: Layout, place: int, rows: list[Row], options: Options
) -> Callable[[Cell, Reader], Chance]:
    heading, cells = layout.header[place], [row.at(place) for row in rows]
    is_percent = "%" in heading or bool(
        {"percent", "percentage", "pct", "prozent"} & set(words_of(heading).split())
    )
    # A workbook stores a cell that shows 25% as 0.25, unless the sign is only text in its format.
    known = {} if layout.sheet is None else percent_scales(layout.path, layout.sheet)
    scales = {
        known.get((row.number, cell))
        for row, cell in zip(rows, cells, strict=True)
        if isinstance(cell, Decimal) and cell and not is_labelled_total(row)
    }
    if scales in ({1}, {100}):
        is_percent = scales == {100}
    elif is_percent and all(isinstance(cell, Decimal) and cell <= 1 for cell in cells if cell != ""):
        if options.rest_loses:
            raise OddsError(
                f"{layout}, column {heading!r}: its numbers could be shares or percentages. If the cells show "
                "a % sign, take it out of the heading; if not, type it into the cells."
            )
        is_percent = False
    scale = Fraction(1, 100) if is_percent else scale_of(layout, place)
    if scale > 1 and not is_one_in_heading(heading):
        raise OddsError(
            f"{layout}, column {heading!r}: this is no unit for a chance. Write it like 'per 1000'."
        )
    read = partial(read_chance, scale=scale, is_one_in=is_one_in_heading(heading))
    if re.search(r"approx|\bca\.|ungefähr|rounded|gerundet", heading.lower()):
        return lambda cell, reader: replace(read(cell, reader), looks_rounded=True)
    return read


def _require_one_kind_of_weight(layout: Layout, place: int, rows: list[Row]) -> None:
    """Among counts, 100% is a summary's share and no weight of 1."""
    shares = [row for row in rows if str(row.at(place)).endswith("%") and not is_labelled_total(row)]
    if shares and 2 * len(shares) < len(rows):
        row = shares[0].number
        raise OddsError(
            f"{layout.place(row, place)}: a percentage stands among plain weights. Correct it, or if the row is a "
            f"summary, add --skip-row {row}."
        )


class ColumnCells:
    """Reads the cells of a paytable's columns, each once, and names the place of one that it cannot read."""

    def __init__(
        self, layout: Layout, columns: Columns, rows: list[Row], options: Options, note: Note
    ) -> None:
        self._layout, self._read = layout, _readers(layout, columns, rows, options, note)
        self._known: dict[tuple[int, Cell], Any] = {}
        heading = layout.header[columns.payout]
        self.payout_scale = scale_of(layout, columns.payout, is_money=not is_in_stakes(heading))
        if self.payout_scale != 1:
            note(
                f"{layout}: by its heading {heading!r}, each plain payout is multiplied by "
                f"{decimal_text(self.payout_scale)}."
            )
        self._is_payout_in_percent = "%" in layout.header[columns.payout]
        places = {
            name: getattr(columns, name)
            for name in ("weight", "picks", "hits", "bucket", "peg_rows", "probability", "payout")
        }
        self.places: dict[str, int] = {name: place for name, place in places.items() if place is not None}
        self._parsers: dict[str, Callable[[Cell, Reader], Any]] = dict.fromkeys(
            ("picks", "hits", "bucket", "peg_rows"), _whole
        )
        self._parsers["payout"] = self._prize
        # A heading such as "Hits per 1,000" gives the total of the weights. "Tickets in thousands" scales them.
        weight_scale = Fraction(1) if columns.weight is None else scale_of(layout, columns.weight)
        self.out_of = 1 / weight_scale if weight_scale < 1 else None
        self._parsers["weight"] = lambda cell, read: _weight(cell, read) * max(weight_scale, Fraction(1))
        if columns.weight is not None:
            _require_one_kind_of_weight(layout, columns.weight, rows)
        if columns.probability is not None:
            self._parsers["probability"] = _chance_reader(layout, columns.probability, rows, options)

    def _prize(self, cell: Cell, read: Reader) -> Prize:
        prize = read_prize(cell, read)
        if not (prize.is_bare and prize.number):
            return prize
        if self._is_payout_in_percent and "%" not in str(cell):
            raise OddsError(
                "The number could be stakes or a percentage of the stake. Take the % out of the heading, "
                "and write 190% or 1.9."
            )
        if self.payout_scale == 1 or (isinstance(cell, str) and scale_word(cell)):
            return prize
        return replace(prize, number=prize.number * self.payout_scale)

    def read(self, row: Row, name: str) -> Any:
        """None if the paytable has no such column."""
        if (place := self.places.get(name)) is None:
            return None
        cell = row.at(place)
        # Equal decimals may be printed with more or fewer digits.
        key = place, cell if isinstance(cell, str) else repr(cell)
        if key not in self._known:
            try:
                self._known[key] = self._parsers[name](cell, self._read[place])
            except OddsError as error:
                raise OddsError(f"{self._layout.place(row.number, place)}: {error}") from error
        return self._known[key]
