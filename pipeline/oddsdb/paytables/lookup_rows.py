"""Reads a lookup table's rows, and adds up the weight of each payout exactly.

Polars takes the lines of plain digits, all at once. Any other line is read on its own, or refused by its row.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path

import polars as pl

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import Role
from oddsdb.intake.tables.layout import MAX_TITLE_ROWS, Source, find_layout
from oddsdb.intake.tables.rows import cell_text, kind_of
from oddsdb.intake.text import read_text
from oddsdb.intake.values.numbers import Mark, marks_shown, read_number, settle_marks
from oddsdb.intake.values.payouts import MAX_PAYOUT
from oddsdb.paytables.options import Options

MAX_ROWS = 2_000_000
MAX_BYTES = 2**28
MAX_WEIGHT = 10**60
# Payouts are in hundredths of the stake, and include it.
STAKE = 100

Note = Callable[[str], None]

_DELIMITERS = "\t;|, "
_WEIGHT = ("weight", "weights", "probability", "round probability", "count", "frequency", "gewicht")
_PAYOUT = (
    "payout",
    "payouts",
    "payout multiplier",
    "multiplier",
    "pay",
    "pays",
    "win",
    "auszahlung",
    "gewinn",
)
# Two million weights of 31 digits add up within 128 bits. A payout of 14 digits is within MAX_PAYOUT.
_PLAIN_WEIGHT, _PLAIN_PAYOUT = r"[0-9]{1,31}(?:\.0)?", r"[0-9]{1,14}(?:\.0)?"
# An id has a digit, which tells a round from a totals row.
_PLAIN_ID, _PLAIN_TEXT = r"[A-Za-z_-]*[0-9][0-9A-Za-z_.-]*", r"[0-9A-Za-z_.-]*"
# No unit: $5 or 5x is not a number of hundredths.
_BARE_NUMBER = re.compile(r"[-+]?[\d.,'’_\s]+(?:[eE][-+]?\d+)?")


@dataclass(frozen=True)
class Weights:
    """The weight of each payout, in two parts that may share payouts. No weight is 0."""

    # `payout` and `weight`, from the plain lines.
    plain: pl.DataFrame
    others: Counter[int]
    is_rounded: bool

    @cached_property
    def total(self) -> int:
        return int(self.plain["weight"].sum()) + self.others.total()

    def by_payout(self) -> Counter[int]:
        weights = Counter(
            dict(zip(self.plain["payout"].to_list(), self.plain["weight"].to_list(), strict=True))
        )
        weights.update(self.others)
        return weights

    def as_doubles(self) -> pl.DataFrame:
        plain = self.plain.cast(pl.Float64)
        others = [(float(payout), float(weight)) for payout, weight in self.others.items()]
        return pl.concat([plain, pl.DataFrame(others, plain.schema, orient="row")])


@dataclass(frozen=True)
class _Columns:
    """Places in a row, counted from 0."""

    width: int = 3
    round_id: int | None = 0
    weight: int = 1
    payout: int = 2


def _text(path: Source, sheet: str | None) -> tuple[str, str]:
    """How messages name the table, and its text. A worksheet becomes lines with tabs, each at its row's number."""
    if isinstance(path, Path) and kind_of(path, MAX_BYTES) == "text":
        return str(path), read_text(path, MAX_BYTES)
    layout = replace(find_layout(path, [], MAX_BYTES, sheet), header_row=0)
    if layout.frame is not None:
        # Columns that have only their places for names would pass for a round.
        has_names = layout.header != ("0", "1", "2")
        return str(layout), layout.frame.write_csv(separator="\t", include_header=has_names)
    layout = layout.using(range(len(layout.header)), summed=range(len(layout.header)))
    rows = {row.number: "\t".join(" ".join(str(cell).split()) for cell in row.cells) for row in layout.rows()}
    margin = min(len(line) - len(line.lstrip("\t")) for line in rows.values())
    return str(layout), "\n".join(rows.get(number, "")[margin:] for number in range(1, max(rows) + 1))


def _too_long(origin: str) -> OddsError:
    return OddsError(
        f"{origin} has more than the limit of {MAX_ROWS:,} rows. Merge rows with the same payout."
    )


def _lines(origin: str, text: str) -> pl.DataFrame:
    """Each `line` that is not blank, with its `row`."""
    # Some programs write a blank line after every row.
    if text.count("\n") > 2 * (MAX_ROWS + MAX_TITLE_ROWS):
        raise _too_long(origin)
    lines = pl.Series("line", [text]).str.split("\n").explode().to_frame().with_row_index("row", 1)
    return lines.filter(pl.col("line").str.strip_chars_start(_DELIMITERS) != "")


def _cells(line: str, delimiter: str) -> list[str]:
    """Without empty cells at the end."""
    row = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True))
    cells = list(map(cell_text, row))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _delimiter(lines: Sequence[str]) -> str:
    """The one that parts the most lines into three cells or more. Commas and spaces also stand inside numbers."""
    return max(
        _DELIMITERS, key=lambda mark: sum(len(_cells(line, mark)) >= 3 for line in lines if mark in line)
    )


def _headed_columns(header: list[str], origin: str, options: Options, note: Note) -> _Columns:
    weight = Role("weight", "--weight-column", _WEIGHT, options.weight_column).find(header, origin)
    payout = Role("payout", "--multiplier-column", _PAYOUT, options.multiplier_column).find(header, origin)
    if weight is not None and payout is not None and weight != payout:
        spare = (place for place in range(len(header)) if place not in (weight, payout))
        return _Columns(len(header), next(spare, None), weight, payout)
    if len(header) != 3 or weight not in (None, 1) or payout not in (None, 2):
        raise OddsError(
            f"{origin}: cannot tell the weights and the payouts among {', '.join(map(repr, header[:12]))}. "
            "Name them with --weight-column and --multiplier-column."
        )
    note(f"{origin}: {header[1]!r} is read as the weight, and {header[2]!r} as the payout in hundredths.")
    return _Columns()


def _columns(above: list[list[str]], origin: str, options: Options, note: Note) -> _Columns:
    """`above` are the rows before the first number. The last may be a header."""
    has_header = bool(above) and len(above[-1]) > 1
    for title in above[: len(above) - has_header]:
        note(f"{origin}: {' '.join(title)[:60]!r} is read as a title, and is left out.")
    if has_header:
        return _headed_columns(above[-1], origin, options, note)
    if options.weight_column or options.multiplier_column:
        raise OddsError(f"{origin} has no header to name a column by. Order them: id, weight, payout.")
    return _Columns()


def _plain_line(columns: _Columns, delimiter: str) -> str:
    """The pattern of a line that needs no more reading than a split and a cast."""
    kinds = {columns.round_id: _PLAIN_ID, columns.weight: _PLAIN_WEIGHT, columns.payout: _PLAIN_PAYOUT}
    gap, padding = f"[{delimiter}]", "" if delimiter == " " else " *"
    cells = (kinds.get(place, _PLAIN_TEXT) for place in range(columns.width))
    return "^" + gap.join(f'{padding}(?:{cell}|"{cell}"){padding}' for cell in cells) + f"{gap}*$"


def _plain_rows(lines: pl.DataFrame, columns: _Columns, delimiter: str) -> pl.DataFrame:
    def cell(place: int) -> pl.Expr:
        return pl.col("cells").struct[place].str.strip_chars(' "').str.strip_suffix(".0")

    return lines.select("row", cells=pl.col("line").str.split_exact(delimiter, columns.width - 1)).select(
        round_id=pl.col("row") if columns.round_id is None else cell(columns.round_id),
        weight=cell(columns.weight).cast(pl.Int128),
        payout=cell(columns.payout).cast(pl.Int64),
    )


def _whole(cell: str, what: str, most: int, mark: Mark | None, delimiter: str) -> Decimal:
    if not cell:
        raise OddsError(f"The {what} is empty. Fill it in.")
    number = read_number(cell, mark, delimiter) if _BARE_NUMBER.fullmatch(cell) else None
    if number is None or number < 0 or number != number.to_integral_value():
        cure = "Write it in hundredths: 250 for 2.5 times the stake." if what == "payout" else "Correct it."
        raise OddsError(f"The {what} {cell[:60]!r} is not a whole number from 0. {cure}")
    if number > most:
        raise OddsError(f"The {what} {cell[:60]!r} is past the limit of {most:.0e}.")
    return number


def _other_rows(
    lines: pl.DataFrame, columns: _Columns, delimiter: str, origin: str, given: Mark | None
) -> tuple[Counter[int], int | None]:
    """The weight of each payout, and the first row with an exponent, which stands for digits that were dropped."""
    sample = [cell for line in lines["line"].head(1_000) for cell in _cells(line, delimiter)]
    mark = settle_marks({"all": marks_shown(sample)}, given)["all"]
    weights, first_rounded = Counter[int](), None
    for row, line in lines.select("row", "line").iter_rows():
        cells = _cells(line, delimiter)
        try:
            if len(cells) > columns.width or len(cells) == 1:
                raise OddsError(
                    f"{line[:60]!r} is not {columns.width} cells. A row is an id, a weight and a payout, "
                    "with quotes around a number that has a comma."
                )
            cells += [""] * columns.width
            if columns.round_id is not None and not re.search(r"\d", cells[columns.round_id]):
                raise OddsError(
                    f"The id {cells[columns.round_id][:60]!r} has no number. Number the row, or remove it if it is "
                    "a total or a header."
                )
            weight = _whole(cells[columns.weight], "weight", MAX_WEIGHT, mark, delimiter)
            payout = _whole(cells[columns.payout], "payout", MAX_PAYOUT * STAKE, mark, delimiter)
        except OddsError as error:
            raise OddsError(f"{origin}, row {row}: {error}") from error
        if not first_rounded and any(int(number.as_tuple().exponent) > 0 for number in (weight, payout)):
            first_rounded = row
        weights[int(payout)] += int(weight)
    return +weights, first_rounded


def read_weights(path: Source, options: Options, note: Note) -> Weights:
    origin, text = _text(path, options.sheet)
    lines = _lines(origin, text)
    start = lines["line"].head(2 * MAX_TITLE_ROWS).to_list()
    delimiter = _delimiter(start)
    first_rows = (_cells(line, delimiter) for line in islice(start, MAX_TITLE_ROWS))
    above = list(takewhile(lambda cells: not any(map(_BARE_NUMBER.fullmatch, cells)), first_rows))
    lines = lines.slice(len(above))
    if lines.height > MAX_ROWS:
        raise _too_long(origin)
    if lines.is_empty():
        raise OddsError(f"{origin} has no rows of an id, a weight and a payout. Add one for each round.")
    columns = _columns(above, origin, options, note)

    is_plain = lines["line"].str.contains(_plain_line(columns, delimiter))
    others, rounded_row = _other_rows(
        lines.filter(~is_plain), columns, delimiter, origin, options.decimal_mark
    )
    plain = _plain_rows(lines.filter(is_plain), columns, delimiter)
    sums = plain.filter(pl.col("weight") > 0).group_by("payout").agg(pl.col("weight").sum()).sort("payout")
    weights = Weights(sums, others, is_rounded=bool(rounded_row))
    if not weights.total:
        raise OddsError(
            f"{origin}: every weight is 0. The columns must be id, weight and payout, in that order."
        )
    if plain["round_id"].n_unique() < plain.height:
        repeated = plain["round_id"].filter(~plain["round_id"].is_first_distinct())[0]
        note(f"{origin}: the id {repeated} is listed more than once. Every row counts, as part of one bet.")
    if rounded_row:
        note(
            f"{origin}, row {rounded_row}: a number with an exponent has probably lost digits in a spreadsheet, so "
            "the bet is labelled approximate. Write all the digits to make it exact."
        )
    return weights
