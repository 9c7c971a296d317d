"""Values in worksheet cells: text stays text, and no digit or character is lost without a word."""

import math
import re
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from itertools import chain
from typing import Any

from duckdb import DuckDBPyConnection

from oddsdb.core.chances import Notation
from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import identifier
from oddsdb.delivery.column_types import kind_of
from oddsdb.warehouse.models.display import AMOUNT_FORMAT, CHANCE_FORMAT, CONVENTIONS
from oddsdb.warehouse.reading.published import Column, Relation

LONGEST_TEXT = 32_767
_KEPT_DIGITS = 15

# A cell can switch to powers of ten where a figure is tiny or huge.
CHANCE = "[=0]0%;[<0.0001]0.000E+00;0.0000%"
_AMOUNT = "[>=1000000000000]0.000E+00;#,##0.00##"
_IN_A_CELL = {CHANCE_FORMAT: CHANCE, AMOUNT_FORMAT: _AMOUNT}
_FORMATS_BY_KIND = {
    "integer": "#,##0",
    "date": "yyyy-mm-dd",
    "datetime": "yyyy-mm-dd hh:mm:ss",
    "string": "@",
}


def number_format(column: Column) -> str:
    kind = kind_of(column)
    if kind == "number" and (found := column.display_format or CONVENTIONS.named_format(column.name)):
        return _IN_A_CELL.get(found, found)
    return _FORMATS_BY_KIND.get(kind, "General")


def chance_notation(name: str, number_format: str) -> Notation | None:
    """How a column is rounded, if its name or its format says that it holds chances, and they are percentages."""
    if number_format == CHANCE:
        return Notation()
    percentage = re.fullmatch(r"0(?:\.([0#]+))?%", number_format)
    if percentage and re.search("chance|probability", name, re.IGNORECASE):
        return Notation(len(percentage[1] or ""))
    return None


def bound_format(notation: Notation | None, number_format: str, value: Any) -> str | None:
    """The format, such as ">99.9999%", for a chance that its column's format would round to 0% or 100%."""
    if notation is None or not isinstance(value, float | Decimal):
        return None
    if number_format == CHANCE and value < 0.5:  # This one shows a tiny chance in powers of ten.
        return None
    return notation.cell_format(float(value)) if notation.bound(float(value)) else None


def _selected(column: Column) -> str:
    """Dates are fetched as text, since Python would turn `infinity` into the year 9999."""
    value = identifier(column.name)
    if column.data_type == "FLOAT":
        return f"{value}::varchar::double"  # A direct cast makes 0.10000000149 of 0.1.
    return f"{value}::varchar" if kind_of(column) in ("string", "date", "datetime") else value


def _moment(text: str | None) -> datetime | str | None:
    """A date or a timestamp, if a cell can hold it: from 1901 to 9999, and to the millisecond."""
    try:
        moment = datetime.fromisoformat(text or "")
    except ValueError:
        return text
    return moment if moment.year > 1900 and moment.microsecond % 1000 == 0 else text


def rows_of(connection: DuckDBPyConnection, relation: Relation) -> Iterator[tuple[Any, ...]]:
    """Rows as they come. Finish them before the connection's next query."""
    connection.execute(relation.select(", ".join(map(_selected, relation.columns))))
    rows = chain.from_iterable(iter(lambda: connection.fetchmany(10_000), []))
    dated = {n for n, column in enumerate(relation.columns) if kind_of(column) in ("date", "datetime")}
    if not dated:
        return rows
    return (tuple(_moment(value) if n in dated else value for n, value in enumerate(row)) for row in rows)


def cut_to(text: str, length: int) -> str:
    """Excel counts in UTF-16, where an emoji is two characters.

    >>> cut_to("a🎲🎲", 4)
    'a🎲'
    """
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", errors="ignore")


def shortened(text: str, length: int) -> str:
    """For a description or a note. One that is cut shows it."""
    return text if cut_to(text, length) == text else cut_to(text, length - 1) + "…"


def _fits_a_number(value: float | Decimal) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return len(str(value).replace(".", "").strip("-0")) <= _KEPT_DIGITS


def write_cell(worksheet: Any, row: int, column: int, value: Any, style: Any) -> None:
    """Never XlsxWriter's `write`, which would take text for a formula or a link."""
    # The two commonest cases come first, as a workbook has a million cells.
    if type(value) is str and len(value) <= LONGEST_TEXT // 2 and not value.startswith("<r>"):
        worksheet.write_string(row, column, value, style)
    elif type(value) is float and math.isfinite(value):
        worksheet.write_number(row, column, value, style)
    elif value is None:
        worksheet.write_blank(row, column, None, style)
    elif isinstance(value, bool):
        worksheet.write_boolean(row, column, value, style)
    elif isinstance(value, float | int | Decimal) and _fits_a_number(value):
        worksheet.write_number(row, column, value, style)
    elif isinstance(value, date):
        worksheet.write_datetime(row, column, value, style)
    elif cut_to(text := str(value), LONGEST_TEXT) != text:
        raise OddsError(
            f"Row {row + 1} of {worksheet.name} has more than a cell's {LONGEST_TEXT:,} characters, where an emoji "
            "counts as two. Use --to csv or --to parquet."
        )
    elif text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy this into the file as its own markup. In pieces, it is escaped.
        worksheet.write_rich_string(row, column, text[0], text[1], text[2:], *[style] * bool(style))
    else:
        worksheet.write_string(row, column, text, style)
