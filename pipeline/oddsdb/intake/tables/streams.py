"""A table of any length as a DuckDB relation, whose columns are c0, c1 and so on.

DuckDB reads a regular file where it lies. Its reader is strict, and a file that it refuses is copied into a form
that it takes: first only the encoding and the line ends, and at last row by row through `Table.rows()`.
"""

import csv
import re
import shutil
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb

from oddsdb.core.errors import OddsError, first_line
from oddsdb.core.sqltext import identifier, literal
from oddsdb.intake.tables.headers import Role
from oddsdb.intake.tables.json_logs import JsonLayout, is_json, json_layout
from oddsdb.intake.tables.reader import open_table
from oddsdb.intake.tables.rows import cell_text
from oddsdb.intake.tables.rows import text_of as text_of
from oddsdb.intake.tables.scans import BLOCK, TYPED, Scan, copy_last_lines, exactly, json_scan, read_csv_sql
from oddsdb.intake.tables.sources import TableFile
from oddsdb.intake.tables.table import Table

MAX_BYTES = 2**40
_TAIL_ROWS = 100

_NUMERIC = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|DOUBLE|FLOAT|DECIMAL\(.*")
# For each thread, and once more for the result.
_REPEATS_MB = 16
# DuckDB needs some memory even for the statement that lifts a limit.
_SPARE_MB = 1


def cell_of(text: str | None) -> str | Decimal:
    """What `Table.rows()` gives for a text of the relation."""
    if text and text[0] == TYPED and re.fullmatch(rf"{TYPED}-?\d+(\.\d+)?(e[+-]?\d+)?", text):
        return Decimal(f"{float(text[1:]):.15g}" if "." in text else text[1:])
    return cell_text(text or "").lstrip(TYPED)


def _has_empty_lines(path: Path) -> bool:
    """May say so of a file that has none, such as one with an empty line in a quoted cell."""
    with path.open("rb") as file:
        tail = b""
        while block := file.read(BLOCK):
            text = tail + block.replace(b"\0", b"")
            if b"\n\n" in text or b"\n\r" in text or b"\r\r" in text:
                return True
            tail = text[-1:]
    return False


class Stream:
    """`types` has the SQL type of each column. Only those of a Parquet file are not VARCHAR."""

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        source: TableFile,
        roles: Sequence[Role],
        sheet: str | None,
        copy: Path,
    ) -> None:
        self.connection, self.source, self._copy = connection, source, copy
        # Of a table that no other stream of the connection uses.
        self.sample_name = identifier(f"sample {copy}")
        self._left_out = identifier(f"left out {copy}")
        self._empty_lines: array[int] | None = None
        self._scan: Scan | None = None
        self._scans: Iterator[Scan]
        self.layout: Table
        self.is_parquet = source.kind == "parquet"
        if self.is_parquet:
            self._scans = iter([self._parquet(source.path)])
            return
        if source.kind == "text" and is_json(source):
            self.layout = json_layout(source, roles, sheet)
        else:
            self.layout = open_table(source, roles, sheet, max_bytes=MAX_BYTES)
        self.types = ["VARCHAR"] * len(self.layout.header)
        self._scans = self._texts()

    @property
    def has_named_cells(self) -> bool:
        """Whether a column can be read without the others, and no row is there only for the eye."""
        return self.is_parquet or isinstance(self.layout, JsonLayout)

    def _parquet(self, path: Path) -> Scan:
        source = f"read_parquet({exactly(path)}, hive_partitioning = false)"
        try:
            described = self.connection.execute(f"describe from {source}").fetchall()
        except duckdb.Error as error:
            raise OddsError(
                f"{self.source.name} cannot be read as Parquet: {first_line(error)}. Export it again."
            ) from error
        self.layout = Table(self.source.name, self.source, tuple(row[0] for row in described))
        self.types = [row[1] for row in described]
        names = ", ".join(identifier(f"c{n}") for n in range(len(described)))
        return Scan(f"{source} as cells({names})", f"{source} with ordinality as cells({names}, ordinal)")

    def _texts(self) -> Iterator[Scan]:
        layout = self.layout
        if layout.delimiter:
            is_utf8 = self.source.encoding(whole=False).startswith("utf-8")
            # DuckDB takes short rows or line breaks in cells, but both only with `parallel = false`,
            # and then it drops the rows after an unclosed quote without a word.
            for is_padded in (True, False):
                path = self.source.path if is_utf8 and is_padded else self._reencoded()
                options = (
                    f"delim = {literal(layout.delimiter)}, skip = {layout.header_row - 1}, "
                    f"null_padding = {is_padded}, header = "
                )
                if self._starts_with_header(read_csv_sql(path, len(self.types), options + "false")):
                    source = read_csv_sql(path, len(self.types), options + "true")
                    numbered = f"(select *, ordinality as ordinal from {source} with ordinality)"
                    yield Scan(source, numbered, skips_empty_lines=True, has_fallback=True, csv_path=path)
        if isinstance(layout, JsonLayout) and (form := layout.duckdb_format()):
            yield json_scan(layout, form)
        width = len(self.types)
        source = read_csv_sql(self._rewritten(), width + 1, r"delim = ',', header = false, new_line = '\n'")
        yield Scan(source, f"(select *, c{width}::bigint as ordinal from {source})")

    def _starts_with_header(self, source: str) -> bool:
        """DuckDB counts title rows in its own way, and must not skip one row too many."""
        try:
            first = self.connection.execute(f"from {source} limit 1").fetchall()
        except duckdb.Error:
            return False
        return [tuple(str(cell_of(text))[:200] for text in row) for row in first] == [self.layout.header]

    def _reencoded(self) -> Path:
        with (
            self.source.text() as original,
            self._copy.open("w", encoding="utf-8", newline="\n") as copy,
        ):
            shutil.copyfileobj(original, copy, BLOCK)
        return self._copy

    def _rewritten(self) -> Path:
        """Each row at the header's width, and then its number."""
        layout, width = self.layout, len(self.types)
        with self._copy.open("w", encoding="utf-8", newline="") as copy:
            writer = csv.writer(copy, lineterminator="\n")
            for row in layout.rows():
                cells = [f"{TYPED}{c:f}" if isinstance(c, Decimal) else str(c) for c in row.cells]
                if layout.delimiter and len(cells) > width:
                    raise OddsError(
                        f"{layout.place(row.number)} has {len(cells)} cells, and the header {width}. "
                        f"Put quotes around a cell that holds {layout.delimiter!r}, or name every column."
                    )
                if layout.delimiter and any(
                    "\n" in cell and cell.split("\n")[1].count(layout.delimiter) >= width - 1
                    for cell in cells
                ):
                    raise OddsError(
                        f"{layout.place(row.number)} has a quote that takes in the rows below. Close or remove it."
                    )
                if not any(cells[:width]):
                    # A remark beside the table. In the first column it is refused like any stray text.
                    cells = cells[-1:]
                kept = [cell.replace("\r", " ") for cell in cells[:width]]
                writer.writerow([*kept, *[""] * (width - len(kept)), row.number])
        return self._copy

    def is_numeric(self, column: int) -> bool:
        return bool(_NUMERIC.fullmatch(self.types[column]))

    def text(self, column: int, value: str | None = None) -> str:
        """SQL for a column, or for a `value` taken from it, as the text that `cell_of` reads."""
        value = value or f"c{column}"
        return f"'{TYPED}' || {value}::varchar" if self.is_numeric(column) else f"{value}::varchar"

    def run(self, query: Callable[[str], str], numbered: bool = False) -> list[tuple[Any, ...]]:
        """Runs the SQL that `query` makes of the relation, under the first scan that DuckDB accepts."""
        while True:
            self._scan = self._scan or next(self._scans)
            try:
                source = self._scan.numbered if numbered else self._scan.relation
                return self.connection.execute(query(source)).fetchall()
            except duckdb.Error as error:
                if isinstance(error, duckdb.InterruptException) or "KeyboardInterrupt" in str(error):
                    raise KeyboardInterrupt from error
                if not self._scan.has_fallback or isinstance(error, duckdb.OutOfMemoryException):
                    raise OddsError(f"Cannot read {self.layout}: {first_line(error)}") from error
                self._scan = None

    def leave_out(self, ordinals: Sequence[int]) -> None:
        """Hides these rows from later queries, once `run` has read all rows."""
        assert self._scan
        self.connection.execute(f"create table if not exists {self._left_out} (ordinal bigint)")
        self.connection.execute(
            f"insert into {self._left_out} select unnest(string_split(?, ','))::bigint",
            [",".join(map(str, ordinals))],
        )
        kept = f"(from {self._scan.numbered} where ordinal not in (from {self._left_out}))"
        self._scan = replace(self._scan, relation=kept, numbered=kept, has_fallback=False)

    def count(self, most: int) -> int:
        """The number of rows, up to `most`. A Parquet file states it."""
        limit = "" if self.is_parquet else f"limit {most}"
        ((rows,),) = self.run(lambda source: f"select count(*) from (from {source} {limit})")
        return min(int(rows), most)

    def tail(self) -> str | None:
        """A relation of the last rows, if they can be had without reading the others.

        It is only a hint, since a line break in a cell can spoil it.
        """
        assert self._scan
        if self.is_parquet:
            return (
                f"(from {self._scan.relation} where file_row_number >= {self.count(MAX_BYTES) - _TAIL_ROWS})"
            )
        if not self._scan.csv_path:
            return None
        copy = self._copy.with_suffix(".tail")
        copy_last_lines(self._scan.csv_path, copy)
        lenient = "null_padding = true, ignore_errors = true, strict_mode = false, parallel = false"
        return read_csv_sql(
            copy,
            len(self.types),
            f"delim = {literal(self.layout.delimiter or ',')}, header = false, {lenient}",
        )

    def repeated(self, columns: Sequence[int]) -> str | None:
        """A table of the distinct rows of these columns with their `repeats`, if it fits in a little memory.

        Counting them costs no more than reading, and leaves few rows to work on. Where they are many, the
        attempt ends as soon as that memory is full.
        """
        run, names = self.connection.execute, ", ".join(f"c{n}" for n in columns)
        ((limit, threads, used_mb),) = run(
            "select current_setting('memory_limit'), current_setting('threads'), sum(memory_usage_bytes) / 1e6 "
            "from duckdb_memory()"
        ).fetchall()
        allowed_mb = used_mb + _SPARE_MB + _REPEATS_MB * (threads + 1)
        try:
            run(f"set memory_limit = '{allowed_mb:.3f}MB'; set max_temp_directory_size = '0MB'")
            self.run(
                lambda source: (
                    f"create or replace table repeated as select {names}, count(*) as repeats "
                    f"from {source} group by all"
                )
            )
        except (duckdb.Error, OddsError):
            # A fault of the file shows again when it is read row by row.
            return None
        finally:
            run(f"set memory_limit = {literal(limit)}; reset max_temp_directory_size")
        return "repeated"

    def batches(self, query: Callable[[str], str]) -> Iterator[list[tuple[Any, ...]]]:
        """The rows of a query over the numbered relation, once `run` has read all of it."""
        assert self._scan
        with self.connection.cursor() as cursor:
            cursor.execute("set enable_progress_bar = false")
            cursor.execute(query(self._scan.numbered))
            yield from iter(lambda: cursor.fetchmany(20_000), [])

    def row_number(self, ordinal: int) -> int:
        """The row as a spreadsheet shows it."""
        if not (self._scan and self._scan.skips_empty_lines):
            return ordinal
        if self._empty_lines is None:
            self._empty_lines = array("q", self._rows_before_empty_lines())
        return self.layout.header_row + ordinal + bisect_left(self._empty_lines, ordinal)

    def _rows_before_empty_lines(self) -> Iterator[int]:
        layout, rows = self.layout, 0
        if layout.delimiter and _has_empty_lines(self.source.path):
            with self.source.text(whole=False) as file:
                reader = csv.reader(file, delimiter=layout.delimiter, skipinitialspace=True)
                try:
                    for cells in islice(reader, layout.header_row, None):
                        rows += bool(cells)
                        if not cells:
                            yield rows
                except csv.Error as error:
                    raise OddsError(
                        f"{layout}, line {reader.line_num}: {error}. Shorten the cell."
                    ) from error
