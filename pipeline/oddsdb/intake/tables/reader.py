"""The one reader: finds a table in a file or a frame, as people save it.

A file holds one table on each worksheet, each Markdown table of a document, or else one table of delimited text.
Its header is the row that names the most of the caller's roles.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, zip_longest

import polars as pl

from oddsdb.core.errors import OddsError, unknown
from oddsdb.intake.tables import markdown
from oddsdb.intake.tables.frames import read_parquet
from oddsdb.intake.tables.headers import Role
from oddsdb.intake.tables.merged_cells import two_row_header
from oddsdb.intake.tables.rows import Row, frame_rows, text_rows
from oddsdb.intake.tables.sources import Source, TableFile, as_file, refuse_other_format, refuse_other_text
from oddsdb.intake.tables.table import MAX_COLUMNS, InputTable
from oddsdb.intake.tables.workbooks import worksheets

MAX_BYTES = 20 * 2**20
MAX_TITLE_ROWS = 100
# The titles, the header, and enough rows to see what the columns hold.
_FIRST_ROWS = MAX_TITLE_ROWS + 32
# Spaces part only a table that needs no header, and only if nothing else does.
_DELIMITERS = ",;\t| "

IsData = Callable[[Row], object]


def _with_first_rows(table: InputTable, rows: Iterable[Row] | None = None) -> InputTable:
    return replace(table, first_rows=tuple(islice(rows or table.every_row(), _FIRST_ROWS)))


def _of_frame(name: str, frame: pl.DataFrame) -> InputTable:
    return _with_first_rows(InputTable(name, every_row=partial(frame_rows, frame), frame=frame))


def _in_workbook(file: TableFile, sheet: str | None) -> list[InputTable]:
    sheets = worksheets(file)
    chosen = [each for each in sheets if sheet is None or each.name.casefold() == sheet.strip().casefold()]
    if sheet is not None and not chosen:
        raise OddsError(f"{file.name}: {unknown('sheet', sheet, [each.name for each in sheets])}")
    tables = (
        InputTable(
            f"{file.name}, sheet {each.name!r}", file, every_row=each.rows, worksheet=each, sheet=each.name
        )
        for each in chosen
    )
    return list(map(_with_first_rows, tables))


def _in_markdown(file: TableFile, sheet: str | None) -> list[InputTable]:
    starts, prose = markdown.outline(file)
    tables = {}
    for number, start in enumerate(starts, 1):
        rows = partial(markdown.table_rows, file, start)
        table = InputTable(file.name, file, every_row=rows, prose=prose, sheet=str(number))
        tables[str(number)] = _with_first_rows(table, rows(whole=False))
    if sheet is None or len(tables) < 2:
        return list(tables.values())
    if sheet.strip() not in tables:
        raise OddsError(
            f"{file.name} has {len(tables)} tables. Give --sheet a number from 1 to {len(tables)}."
        )
    return [tables[sheet.strip()]]


def _under_each_delimiter(file: TableFile) -> Iterator[InputTable]:
    for delimiter in _DELIMITERS:
        rows = partial(text_rows, file, delimiter)
        table = InputTable(file.name, file, every_row=rows, delimiter=delimiter)
        # Under the wrong delimiter a quote may never close.
        with suppress(OddsError):
            yield _with_first_rows(table, rows(whole=False))


def _readings(source: TableFile | pl.DataFrame, sheet: str | None, max_bytes: int) -> list[list[InputTable]]:
    """For each table of the source, the ways to part its rows into cells."""
    if isinstance(source, pl.DataFrame):
        if not source.columns:
            raise OddsError("The frame has no columns. Give one with a row for each outcome.")
        return [[_of_frame("The frame", source)]]
    if source.start and source.path.stat().st_size > max_bytes:
        raise OddsError(
            f"{source.name} is larger than the limit of {max_bytes // 2**20:,} MB for this kind of file."
        )
    if source.kind == "parquet":
        return [[_of_frame(source.name, read_parquet(source))]]
    refuse_other_format(source)
    if source.kind == "workbook":
        return [[table] for table in _in_workbook(source, sheet)]
    return [[table] for table in _in_markdown(source, sheet)] or [list(_under_each_delimiter(source))]


def _under_each_header(table: InputTable, roles: Sequence[Role]) -> Iterator[InputTable]:
    """With each of the first rows as its header, or two rows that merged cells join. Likelier ones come first."""
    first = table.first_rows[: MAX_TITLE_ROWS + 1]
    merges = [m for m in table.worksheet.merges if m.rows.start <= len(first)] if table.worksheet else []
    grouped = []
    for row, below in zip_longest(first, first[1:], fillvalue=Row(0, ())):
        own = [m for m in merges if m.rows.start == row.number and row.at(m.columns.start) != ""]
        is_words = bool(below.cells) and all(isinstance(cell, str) for cell in below.cells)
        if own and is_words and len(row.filled) > 1:
            header = two_row_header(row, below, own, roles)[:MAX_COLUMNS]
            both = replace(table, header_row=below.number, header=header)
            if any(below.number in merge.rows and merge.columns.start < len(header) for merge in own):
                yield both
            else:
                grouped.append(both)
        yield table.headed_by(row)
    yield from grouped


def _named(table: InputTable, roles: Sequence[Role]) -> set[int]:
    return {column for role in roles for column in role.matches(table.header)[: role.count]}


def _best(tables: Iterable[InputTable], roles: Sequence[Role]) -> InputTable | None:
    """The first whose header names the most roles. Among those that name none, the widest."""

    def score(table: InputTable) -> tuple[int, int]:
        named = len(_named(table, roles))
        return named, 0 if named else len(table.header)

    return max(tables, key=score, default=None)


def _by_its_cells(readings: list[InputTable], is_data: IsData) -> InputTable | None:
    """The reading with the most rows of data, from the first of them."""

    def data(table: InputTable) -> list[Row]:
        # A frame whose columns have no names numbers them, and that is no row.
        numbering = Row(0, tuple(map(str, range(table.frame.width)))) if table.frame is not None else None
        return [row for row in table.first_rows if row != numbering and is_data(row)]

    found = [table for table in readings if data(table)]
    if not (found := [table for table in found if table.delimiter != " "] or found):
        return None
    # Commas also stand inside numbers.
    table = max(found, key=lambda table: (len(data(table)), table.delimiter != ","))
    return table.starting_at(data(table)[0])


def _has_figures(table: InputTable, roles: Sequence[Role]) -> bool:
    """Whether two of its named columns hold numbers."""
    rows = table.sample()
    return sum(any(re.search(r"\d", str(row.at(n))) for row in rows) for n in _named(table, roles)) > 1


def _found(
    readings: list[InputTable], roles: Sequence[Role], is_data: IsData | None
) -> tuple[InputTable | None, bool]:
    """The best reading of one table, and whether it is of the kind that is wanted."""
    unspaced = [table for table in readings if table.delimiter != " "]
    headed = _best((each for table in unspaced for each in _under_each_header(table, roles)), roles)
    if headed and not is_data and not _has_figures(headed, roles):
        # A short table may lie on its side, with its headings down the first column.
        for table in (table.turned() for table in unspaced if len(table.first_rows) < _FIRST_ROWS):
            if _has_figures(table, roles):
                return table, True
    if headed and len(_named(headed, roles)) > 1:
        return headed, True
    if headed and headed.delimiter and headed.file:
        refuse_other_text(headed.file)
    by_its_cells = _by_its_cells(readings, is_data) if is_data else None
    return by_its_cells or headed, bool(by_its_cells)


def open_tables(
    source: Source | TableFile,
    roles: Sequence[Role],
    sheet: str | None = None,
    is_data: IsData | None = None,
    max_bytes: int = MAX_BYTES,
) -> list[InputTable]:
    """Each table whose header names two of the roles. If there is none, the closest, whose faults the caller names.

    `is_data` knows a row of data by its cells, for a kind of table that needs no header.
    """
    source = as_file(source)
    found = [_found(readings, roles, is_data) for readings in _readings(source, sheet, max_bytes)]
    if fitting := [table for table, fits in found if table and fits]:
        return fitting
    if closest := _best((table for table, _ in found if table and table.header), roles):
        return [closest]
    name = source.name if isinstance(source, TableFile) else "The frame"
    raise OddsError(f"{name} has no table. Give a file with a header and rows.")


def only_one(tables: Sequence[InputTable], option: str = "--sheet") -> InputTable:
    first, *others = tables
    if others and first.file:
        names = (
            repr(table.sheet) if table.worksheet else f"{table.sheet} (line {table.header_row})"
            for table in tables[:10]
        )
        where = "such a table on several sheets" if first.worksheet else "several such tables"
        raise OddsError(f"{first.file.name} has {where}: {', '.join(names)}. Choose one with {option}.")
    return first


def open_table(
    source: Source | TableFile,
    roles: Sequence[Role],
    sheet: str | None = None,
    is_data: IsData | None = None,
    max_bytes: int = MAX_BYTES,
) -> InputTable:
    """As `open_tables`, for a caller that takes one table."""
    return only_one(open_tables(source, roles, sheet, is_data, max_bytes))
