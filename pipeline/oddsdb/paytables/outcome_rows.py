"""Tells a paytable's outcome rows from what stands among them: totals, repeated headers and footnotes."""

import re
from collections.abc import Callable, Collection
from itertools import islice

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import is_total
from oddsdb.intake.tables.layout import Layout
from oddsdb.intake.tables.rows import Row

MAX_ROWS = 100_000


def _is_remark(row: Row) -> bool:
    """One cell of words, and nothing beside it."""
    filled = [cell for cell in row.cells if cell != ""]
    return len(filled) == 1 and isinstance(filled[0], str) and bool(re.search(r"[^\W\d]{4}|^#", filled[0]))


def is_labelled_total(row: Row) -> bool:
    return any(is_total(cell) for cell in row.cells)


def table_rows(layout: Layout, note: Callable[[str], None], skipped: Collection[int] = ()) -> list[Row]:
    """The outcome rows and the totals rows. Whatever else is left out gets a note."""
    rows = list(islice(layout.rows(), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise OddsError(f"{layout} has more than the limit of {MAX_ROWS:,} rows.")
    if missing := set(skipped) - {row.number for row in rows}:
        raise OddsError(f"{layout} has no row {min(missing)} below its header. Correct --skip-row.")
    rows, kept = [row for row in rows if row.number not in skipped], []
    last_full = max((row.number for row in rows if not _is_remark(row)), default=0)
    for row in rows:
        surplus = row.cells[len(layout.header) :]
        if tuple(map(str, row.cells)) == layout.header:
            note(f"{layout.place(row.number)} repeats the header, and is left out.")
        elif _is_remark(row) and (row.number > last_full or str(row.cells[0]).startswith("#")):
            note(f"{layout.place(row.number)} is read as a remark, and is left out.")
        elif layout.delimiter == "," and any(re.match(r"\d", str(cell)) for cell in surplus):
            raise OddsError(
                f"{layout.place(row.number)} has {len(row.cells)} cells under {len(layout.header)} headings. "
                "Put quotes around a number or a name that has a comma."
            )
        else:
            kept.append(row)
    return kept


def require_whole_numbers(rows: list[Row], numbers: list[int], layout: Layout) -> None:
    """An unquoted 5,000 falls into two cells, and the second goes unnoticed in a column of remarks."""
    for place in (n for n in numbers if layout.delimiter == "," and n + 1 not in numbers):
        beside = [row for row in rows if re.match(r"\d", str(row.at(place + 1)))]
        is_split = all(re.fullmatch(r"\d{3}(\.\d+)?", str(row.at(place + 1))) for row in beside)
        if is_split and 0 < len(beside) < len(rows):
            row = beside[0]
            raise OddsError(
                f"{layout.place(row.number, place)}: {row.at(place)},{row.at(place + 1)} could be one number or two "
                "cells. Put quotes around the number, or empty the next cell."
            )


def fill_down(rows: list[Row], places: list[int], layout: Layout, note: Callable[[str], None]) -> list[Row]:
    """Merged cells leave a name in a bet's first row only."""
    filled: list[Row] = []
    noted = set()
    for row in rows:
        cells = [row.at(place) for place in range(len(layout.header))]
        for place in (place for place in places if cells[place] == "" and not is_labelled_total(row)):
            if not filled:
                raise OddsError(f"{layout.place(row.number, place)}: The cell is empty. Name the bet.")
            cells[place] = filled[-1].at(place)
            if place not in noted:
                noted.add(place)
                note(
                    f"{layout.place(row.number, place)}: empty cells in this column take the value above them."
                )
        filled.append(Row(row.number, tuple(cells)))
    return filled
