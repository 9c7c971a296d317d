"""Finds the table in a file as people save it: the encoding, the delimiter or sheet, and the header row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import islice, zip_longest
from pathlib import Path

import polars as pl

from oddsdb.core.errors import OddsError, unknown
from oddsdb.intake.tables import markdown
from oddsdb.intake.tables.cell_errors import NO_RESULT, address, error_refusal, is_error
from oddsdb.intake.tables.frames import read_parquet
from oddsdb.intake.tables.headers import Role, is_total
from oddsdb.intake.tables.lookalikes import refuse_other_format, refuse_other_text
from oddsdb.intake.tables.merged_cells import Merge, two_row_header, with_merges
from oddsdb.intake.tables.rows import (
    Cell,
    Row,
    cell_text,
    encoding_of,
    frame_rows,
    kind_of,
    text_rows,
    trimmed,
)
from oddsdb.intake.tables.workbooks import Worksheet, worksheets

DELIMITERS = ",;\t|"
MAX_TITLE_ROWS = 100
MAX_COLUMNS = 2_000

Source = Path | pl.DataFrame

_SUM = re.compile(rf"{NO_RESULT}(SUM|SUMPRODUCT|SUBTOTAL|AVERAGE)\([^!]*", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """Delimited text has a `delimiter`, a workbook a `sheet`, and a frame or a Parquet paytable a `frame`."""

    path: Path
    delimiter: str | None = None
    sheet: str | None = None
    header_row: int = 0
    header: tuple[str, ...] = ()
    # The line on which a Markdown table starts.
    markdown_line: int = 0
    worksheet: Worksheet | None = field(default=None, compare=False, repr=False)
    frame: pl.DataFrame | None = field(default=None, compare=False, repr=False)
    # Set by `using`. Until then, `rows` gives errors as the texts that they are.
    used: tuple[int, ...] | None = None
    summed: tuple[int, ...] = ()

    def __str__(self) -> str:
        return str(self.path) if self.sheet is None else f"{self.path}, sheet {self.sheet!r}"

    def place(self, row: int, column: int | None = None) -> str:
        """Names a row or a cell in a message."""
        return f"{self}, row {row}" + ("" if column is None else f", column {self.header[column][:40]!r}")

    def using(self, used: Iterable[int | None], summed: Iterable[int | None] = ()) -> "Layout":
        """The same table, whose `rows` refuse an error in a `used` column and pass over one elsewhere.

        The `summed` columns are added up, so a merged cell in one could count once or in each of its rows.
        """
        return replace(
            self,
            used=tuple(sorted(column for column in used if column is not None)),
            summed=tuple(column for column in summed if column is not None),
        )

    def rows(self) -> Iterator[Row]:
        """The rows below the header that are not blank. Each has the values of the merged cells that cover it."""
        rows: Iterable[Row]
        if self.frame is not None:
            rows = frame_rows(self.frame)
        elif self.markdown_line:
            rows = markdown.table_rows(self.path, encoding_of(self.path), self.markdown_line)
        elif self.delimiter:
            rows = text_rows(self.path, encoding_of(self.path), self.delimiter)
        else:
            rows = self.worksheet.rows() if self.worksheet else ()
        if self.worksheet and (
            merges := [m for m in self.worksheet.merges if m.rows.start > self.header_row]
        ):
            rows = (self._unmerged(row, covering) for row, covering in with_merges(rows, merges))
        rows = (self._checked(row) for row in rows if row.number > self.header_row)
        return (row for row in rows if row.cells)

    def require_no_error(self, row: int, column: int, cell: Cell) -> None:
        if is_error(cell):
            raise error_refusal(self.place(row, column), self._cell_name(row, column), str(cell))

    def _cell_name(self, row: int, column: int) -> str:
        if self.worksheet:
            return f"cell {address(row, self.worksheet.first_column + column)}"
        return f"cell {address(row, column)}" if self.delimiter else "the cell"

    def _used_cells(self, row: Row) -> list[Cell]:
        cells = row.cells if self.used is None else map(row.at, self.used)
        return [cell for cell in cells if cell != ""]

    def _checked(self, row: Row) -> Row:
        if self.used is None or not any(map(is_error, row.cells)):
            return row
        # A totals row is no part of the table, whether or not its sums have a result. Nor is a remark.
        has_no_values = all(_SUM.fullmatch(str(cell)) or _is_words(cell) for cell in self._used_cells(row))
        if has_no_values or any(map(is_total, row.cells)):
            return trimmed(row.number, ["" if is_error(cell) else cell for cell in row.cells])
        for column in self.used:
            self.require_no_error(row.number, column, row.at(column))
        return row

    def _unmerged(self, row: Row, covering: list[tuple[Merge, Cell]]) -> Row:
        """A row with nothing of its own only makes the one above it taller."""
        if not covering or not self._used_cells(row) or any(map(is_total, row.cells)):
            return row
        cells = dict(enumerate(row.cells))
        for merge, value in covering:
            # Words that are merged across a row are a title or a remark, and stay in one cell.
            is_number = isinstance(value, Decimal) or bool(re.fullmatch(r"[\W\dx]*\d[\W\dx]*", str(value)))
            for column in merge.columns if is_number else merge.columns[:1]:
                if row.at(column) != "" or column >= len(self.header) or not self.header[column]:
                    continue
                if column in self.summed:
                    raise OddsError(
                        f"{self.place(row.number, column)}: {self._cell_name(row.number, column)} is merged with "
                        f"{self._cell_name(merge.rows.start, merge.columns.start)}, so {str(value)[:60]} could "
                        "count once or for each. Unmerge them, and give each its own value."
                    )
                cells[column] = value
        return Row(row.number, tuple(cells.get(column, "") for column in range(max(cells) + 1)))


def _is_words(cell: Cell) -> bool:
    return not is_error(cell) and not re.search(r"\d", str(cell))


def _headings(row: Row) -> tuple[str, ...]:
    return tuple(str(cell)[:200] for cell in row.cells[:MAX_COLUMNS])


def _readings(layout: Layout, rows: Iterator[Row], roles: Sequence[Role]) -> Iterator[Layout]:
    """The table with each of the first rows as its header, or two rows that merged cells join. Likelier ones first."""
    first = list(islice(rows, MAX_TITLE_ROWS + 1))
    merges = [m for m in layout.worksheet.merges if m.rows.start <= len(first)] if layout.worksheet else []
    grouped = []
    for row, below in zip_longest(first, first[1:], fillvalue=Row(0, ())):
        own = [
            merge for merge in merges if merge.rows.start == row.number and row.at(merge.columns.start) != ""
        ]
        is_words = bool(below.cells) and all(isinstance(cell, str) for cell in below.cells)
        if own and is_words and sum(cell != "" for cell in row.cells) > 1:
            header = two_row_header(row, below, own, roles)[:MAX_COLUMNS]
            both = replace(layout, header_row=below.number, header=header)
            if any(below.number in merge.rows and merge.columns.start < len(header) for merge in own):
                yield both
            else:
                grouped.append(both)
        yield replace(layout, header_row=row.number, header=_headings(row))
    yield from grouped


def _named(layout: Layout, roles: Sequence[Role]) -> int:
    return len({column for role in roles for column in role.matches(layout.header)[:1]})


def _best(layouts: Iterable[Layout], roles: Sequence[Role]) -> Layout | None:
    """The first whose header names the most roles. Among those that name none, the widest."""

    def score(layout: Layout) -> tuple[int, int]:
        named = _named(layout, roles)
        return named, 0 if named else len(layout.header)

    return max(layouts, key=score, default=None)


def _in_workbook(path: Path, roles: Sequence[Role], sheet: str | None) -> Layout | None:
    sheets = worksheets(path)
    names = [name for name in sheets if sheet is None or name.casefold() == sheet.strip().casefold()]
    if sheet is not None and not names:
        raise OddsError(f"{path}: {unknown('sheet', sheet, sheets)}")
    each = (
        _best(_readings(Layout(path, sheet=name, worksheet=sheets[name]), sheets[name].rows(), roles), roles)
        for name in names
    )
    found = [layout for layout in each if layout]
    if len(rivals := [layout.sheet for layout in found if _named(layout, roles) > 1]) > 1:
        raise OddsError(
            f"{path} has such a table on the sheets {', '.join(map(repr, rivals))}. Choose with --sheet."
        )
    return _best(found, roles)


def _in_text(path: Path, roles: Sequence[Role], sheet: str | None) -> Layout | None:
    encoding = encoding_of(path, whole=False)
    tables = {
        str(number): Layout(path, header_row=row.number, header=_headings(row), markdown_line=row.number)
        for number, row in enumerate(markdown.table_headers(path, encoding), 1)
    }
    if sheet is not None and len(tables) > 1:
        if sheet.strip() not in tables:
            raise OddsError(
                f"{path} has {len(tables)} tables. Give --sheet a number from 1 to {len(tables)}."
            )
        return tables[sheet.strip()]
    fitting = [number for number, table in tables.items() if _named(table, roles) > 1]
    if len(fitting) > 1:
        listed = ", ".join(f"{number} (line {tables[number].header_row})" for number in fitting[:10])
        raise OddsError(f"{path} has several such tables: {listed}. Choose one by its number with --sheet.")
    if fitting:
        return tables[fitting[0]]
    found = list(tables.values())
    for delimiter in DELIMITERS:
        # Under the wrong delimiter a quote may never close.
        with suppress(OddsError):
            found += _readings(Layout(path, delimiter), text_rows(path, encoding, delimiter), roles)
    best = _best(found, roles)
    if not best or _named(best, roles) < 2:
        refuse_other_text(path)
        return _best(tables.values(), roles) or best
    return best


def name_of(source: Source) -> str:
    return source.stem if isinstance(source, Path) else "table"


def _of_frame(path: Path, frame: pl.DataFrame) -> Layout:
    return Layout(path, header=tuple(cell_text(name)[:200] for name in frame.columns), frame=frame)


def find_layout(source: Source, roles: Sequence[Role], max_bytes: int, sheet: str | None = None) -> Layout:
    """The reading of the file whose header has the most of these columns. The caller says if any is missing."""
    layout: Layout | None
    if isinstance(source, pl.DataFrame):
        layout = _of_frame(Path("The frame"), source)
        if not layout.header:
            raise OddsError("The frame has no columns. Give one with a row for each outcome.")
    elif (kind := kind_of(source, max_bytes)) == "parquet":
        layout = _of_frame(source, read_parquet(source))
    else:
        refuse_other_format(source)
        layout = (_in_text if kind == "text" else _in_workbook)(source, roles, sheet)
    if not layout or not layout.header:
        raise OddsError(f"{source} has no table. Give a file with a header and rows.")
    return layout
