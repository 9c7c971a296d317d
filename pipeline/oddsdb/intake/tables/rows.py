"""A table's rows, numbered as a spreadsheet shows them, and the words that mark a row as no data.

The patterns are also read by DuckDB, so that a log's rows are classed like those of any other table.
"""

import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum

import polars as pl

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.sources import TableFile
from oddsdb.intake.values.numbers import Cell

_TOTALS = "(?:grand|sub)?[ _-]?totals?|sum|(?:zwischen|gesamt|end)?summe|(?:ins)?gesamt(?:ergebnis)?"
_AVERAGES = "averages?|avg|mean|durchschnitt|mittelwert"
_STATISTICS = (
    "rtp|return to player|(?:total|expected|overall) return|house edge|hit (?:rate|frequency)|overall odds"
    "|variance|standard deviation|std dev|auszahlungsquote|hausvorteil"
)


def _label(words: str) -> str:
    """The words in any case, among signs, and with a remark in brackets: `** Total (EUR): **`.

    `Total (4 or 17)` is an outcome of dice.
    """
    signs = r"[\s*_=:.,;#%<>()\[\]–—-]*"
    return rf"(?i){signs}(?:{words})(?: ?\((?:.*\D|\D.*)\))?{signs}"


TOTAL_LABEL, STATISTIC_LABEL = _label(_TOTALS), _label(_STATISTICS)
SUMMARY_LABEL = _label(f"{_TOTALS}|{_AVERAGES}|{_STATISTICS}")
# Found in a cell of words, a comment, or the fence around pasted text.
REMARK = "[A-Za-z\u00c0-\u1fff\u3040-\ud7ff]{4}|^#|^```"

_TOTAL, _SUMMARY = re.compile(TOTAL_LABEL), re.compile(SUMMARY_LABEL)
_LONGEST_LABEL = 60
# A frame is converted in parts, since often only its first rows are wanted.
_FRAME_ROWS = 10_000
SPACES = " \t\r\n\x1a\u00a0\u202f\u2009\u200b\u200e\u200f\ufeff\u3000"


class RowKind(Enum):
    """Each value is what a note calls such a row."""

    DATA = "row"
    SUMMARY = "totals row"
    HEADER = "repeated header"
    REMARK = "remark"


def is_total(cell: object) -> bool:
    return isinstance(cell, str) and len(cell) < _LONGEST_LABEL and bool(_TOTAL.fullmatch(cell))


@dataclass(frozen=True)
class Row:
    """It has no empty cells at its end, so a blank row has none at all."""

    number: int
    cells: tuple[Cell, ...]

    def at(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell != ""]

    @property
    def text(self) -> str:
        return " ".join(map(str, self.filled))

    @property
    def is_total(self) -> bool:
        return any(map(is_total, self.cells))

    @property
    def is_summary(self) -> bool:
        """A total, an average or a figure such as the RTP. Further right than the first cell, Average is a value."""
        first = next((cell for cell in self.cells if cell != ""), "")
        is_label = isinstance(first, str) and len(first) < _LONGEST_LABEL and _SUMMARY.fullmatch(first)
        return bool(is_label) or self.is_total

    @property
    def is_lone_text(self) -> bool:
        """As a title or a footnote is."""
        filled = self.filled
        return len(filled) == 1 and isinstance(filled[0], str) and bool(re.search(REMARK, filled[0]))


def trimmed(number: int, cells: list[Cell]) -> Row:
    while cells and cells[-1] == "":
        cells.pop()
    return Row(number, tuple(cells))


def cell_text(cell: str) -> str:
    """`="1/4"` is how an export keeps a spreadsheet from taking text for a date."""
    text = cell.strip(SPACES)
    return text[2:-1] if len(text) > 2 and text.startswith('="') and text.endswith('"') else text


def text_of(cell: Cell) -> str:
    return f"{cell.normalize():f}" if isinstance(cell, Decimal) else str(cell)


def name_in(cell: Cell) -> str:
    """As one short line, without the control characters that a workbook cannot hold."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", text_of(cell)).split())[:200]


def text_rows(file: TableFile, delimiter: str, whole: bool = True) -> Iterator[Row]:
    with file.text(whole) as lines:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            for number, cells in enumerate(reader, 1):
                yield trimmed(number, [cell_text(cell) for cell in cells])
        except csv.Error as error:
            raise OddsError(
                f"{file.name}, line {reader.line_num}: {error}. Look for a quote that is not closed."
            ) from error


def frame_rows(frame: pl.DataFrame) -> Iterator[Row]:
    """The columns' names are row 0. A float is the shortest decimal that stands for it."""
    yield Row(0, tuple(map(cell_text, frame.columns)))
    for number, part in enumerate(frame.iter_slices(_FRAME_ROWS)):
        # As a double, the single 0.1 would be 0.10000000149.
        doubles = part.with_columns(pl.selectors.float().cast(pl.String).cast(pl.Float64))
        for place, values in enumerate(doubles.iter_rows(), number * _FRAME_ROWS + 1):
            yield trimmed(place, [_frame_cell(value) for value in values])


def _frame_cell(value: object) -> Cell:
    if isinstance(value, Decimal | date | time | timedelta):
        return value
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < math.inf:
        return Decimal(repr(value).removesuffix(".0"))
    return "" if value is None else cell_text(str(value))
