"""A table of any length as a DuckDB view, whose columns are c0, c1 and so on.

DuckDB reads a regular file itself. Its reader is strict, so any other is copied row by row into a form that it takes.
"""

import csv
import re
import shutil
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from decimal import Decimal
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb

from oddsdb.core.errors import OddsError, first_line
from oddsdb.core.sqltext import literal
from oddsdb.intake.tables.headers import Role
from oddsdb.intake.tables.json_logs import FIRST_ROWS, JsonTable, is_json, json_table
from oddsdb.intake.tables.reader import open_table
from oddsdb.intake.tables.rows import RowKind, trimmed
from oddsdb.intake.tables.sources import TableFile
from oddsdb.intake.tables.sql_numbers import cell_of
from oddsdb.intake.tables.table import InputTable
from oddsdb.intake.values.numbers import TYPED
from oddsdb.runtime.progress import note

MAX_BYTES = 2**40
_BLOCK, _TAIL_BYTES, _TAIL_ROWS = 2**22, 2**16, 100
_NUMERIC = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|DOUBLE|FLOAT|DECIMAL\(.*")


def _exactly(path: Path) -> str:
    """DuckDB takes a path for a pattern."""
    return literal(re.sub(r"[*?\[]", r"[\g<0>]", str(path.absolute())))


def _names(width: int) -> str:
    return ", ".join(f"c{n}" for n in range(width))


def _csv_sql(path: Path, width: int, delimiter: str, options: str) -> str:
    columns = ", ".join(f"'c{n}': 'varchar'" for n in range(width))
    return f"""read_csv(
        {_exactly(path)}, auto_detect = false, compression = 'none', hive_partitioning = false, quote = '"',
        escape = '"', buffer_size = {2 * _BLOCK}, columns = {{{columns}}}, delim = {literal(delimiter)}, {options})"""


class Stream:
    """`rows` names the view. `numbered` has the column `ordinal` as well, and is read on one core.

    `types` has the SQL type of each column. Only those of a Parquet file are not VARCHAR. Copies go to `folder`.
    """

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        file: TableFile,
        roles: Sequence[Role],
        sheet: str | None,
        folder: str,
    ) -> None:
        self.connection, self.file, self._copy = connection, file, Path(folder, f"{id(self)}.csv")
        self.rows, self.numbered = f"rows_{id(self)}", f"numbered_rows_{id(self)}"
        self._is_parquet = file.kind == "parquet"
        self._may_rewrite = not self._is_parquet
        # The CSV file that DuckDB reads without a rewrite, if any.
        self._csv: Path | None = None
        self.table: InputTable
        if self._is_parquet:
            self._open_parquet()
        elif is_json(file):
            self._open_text(json_table(file, roles, sheet))
        else:
            self._open_text(open_table(file, roles, sheet, max_bytes=MAX_BYTES))

    @property
    def has_named_cells(self) -> bool:
        """Whether a column can be read without the others, and no row is there only for the eye."""
        return self._is_parquet or isinstance(self.table, JsonTable)

    def _define(self, rows: str, numbered: str) -> None:
        self._numbered_sql = numbered
        self.connection.execute(f"""
            create or replace view {self.rows} as {rows};
            create or replace view {self.numbered} as {numbered}""")

    def _read_with(self, reader: str, width: int, cells: str = "") -> None:
        """`cells` is SQL on the reader's own columns, which are called c0, c1 and so on too."""
        names = _names(width)
        self._define(
            f"select {cells or names} from {reader} as file({names})",
            f"select {cells or names}, ordinal from {reader} with ordinality as file({names}, ordinal)",
        )

    def _open_parquet(self) -> None:
        self._parquet = f"read_parquet({_exactly(self.file.path)}, hive_partitioning = false)"
        try:
            described = self.connection.execute(f"describe from {self._parquet}").fetchall()
            header, self.types = tuple(row[0] for row in described), [row[1] for row in described]
            self._read_with(self._parquet, len(header))
            texts = ", ".join(map(self.text, range(len(header))))
            found = self.connection.execute(f"select {texts} from {self.rows} limit {FIRST_ROWS}").fetchall()
        except duckdb.Error as error:
            raise OddsError(
                f"{self.file.name} cannot be read as Parquet: {first_line(error)}. Export it again."
            ) from error
        first = tuple(trimmed(number, list(map(cell_of, row))) for number, row in enumerate(found, 1))
        self.table = InputTable(self.file.name, self.file, header, 0, partial(iter, first), first)

    def _open_text(self, table: InputTable) -> None:
        width = len(table.header)
        self.table, self.types = table, ["VARCHAR"] * width
        with suppress(duckdb.Error):
            if table.delimiter:
                self._csv = self._from_the_header_on(table.delimiter)
                options = "header = true, null_padding = true"
                return self._read_with(_csv_sql(self._csv, width, table.delimiter, options), width)
            if isinstance(table, JsonTable) and (json_options := table.duckdb_options()):
                reader = f"read_json({_exactly(self.file.path)}, {json_options})"
                return self._read_with(reader, len(table.outer_keys), table.cells_sql())
        return self._rewrite()

    def _from_the_header_on(self, delimiter: str) -> Path:
        """In UTF-8. DuckDB would count the rows of a title in its own way, and could skip one too many."""
        titles = self.table.header_row - 1
        if not titles and self.file.encoding(whole=False).startswith("utf-8"):
            return self.file.path
        with self.file.text() as original, self._copy.open("w", encoding="utf-8", newline="\n") as copy:
            list(islice(csv.reader(original, delimiter=delimiter, skipinitialspace=True), titles))
            shutil.copyfileobj(original, copy, _BLOCK)
        return self._copy

    def _rewrite(self) -> None:
        """Each row at the header's width, and then its number."""
        table, width = self.table, len(self.types)
        with self._copy.open("w", encoding="utf-8", newline="") as copy:
            writer = csv.writer(copy, lineterminator="\n")
            # Whoever queries the rows classes them.
            for row in table.body(note, lambda _: RowKind.DATA, max_rows=MAX_BYTES):
                cells = [f"{TYPED}{c:f}" if isinstance(c, Decimal) else str(c) for c in row.cells]
                second_lines = (cell.split("\n")[1] for cell in cells if "\n" in cell)
                if table.delimiter and any(line.count(table.delimiter) >= width - 1 for line in second_lines):
                    raise OddsError(
                        f"{table.place(row.number)} has a quote that takes in the rows below. Close or remove it."
                    )
                # A remark beside the table counts as one in the first column.
                kept = cells[:width] if any(cells[:width]) else cells[-1:]
                kept = [cell.replace("\r", " ") for cell in kept]
                writer.writerow([*kept, *[""] * (width - len(kept)), row.number])
        self._may_rewrite, self._csv = False, None
        reader = _csv_sql(self._copy, width + 1, ",", r"header = false, new_line = '\n'")
        self._define(f"from {reader}", f"select *, c{width}::bigint as ordinal from {reader}")

    def is_numeric(self, column: int) -> bool:
        return bool(_NUMERIC.fullmatch(self.types[column]))

    def text(self, column: int, value: str | None = None) -> str:
        """SQL for a column, or for a `value` taken from it, as the text that `cell_of` reads."""
        value = value or f"c{column}"
        return f"'{TYPED}' || {value}::varchar" if self.is_numeric(column) else f"{value}::varchar"

    def _fetch(self, query: str) -> list[tuple[Any, ...]]:
        """On a thread of its own. Ctrl-C within one of our SQL functions would pass for a fault of the file."""
        with ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(lambda: self.connection.execute(query).fetchall()).result()
            except KeyboardInterrupt:
                self.connection.interrupt()
                raise

    def run(self, query: str) -> list[tuple[Any, ...]]:
        """The rows of a query. If DuckDB refuses the file, it gets a copy and tries again."""
        try:
            return self._fetch(query)
        except duckdb.Error as error:
            is_stopped = isinstance(error, duckdb.OutOfMemoryException | duckdb.InterruptException)
            if is_stopped or not self._may_rewrite:
                raise OddsError(f"Cannot read {self.table}: {first_line(error)}") from error
        self._rewrite()
        return self.run(query)

    def leave_out(self, ordinals: Sequence[int]) -> None:
        """Hides these rows from later queries, once all rows have been read."""
        self.connection.execute(
            f"create table {self.rows}_left_out as select unnest(string_split(?, ','))::bigint",
            [",".join(map(str, ordinals))],
        )
        kept = f"from ({self._numbered_sql}) where ordinal not in (from {self.rows}_left_out)"
        self._define(kept, kept)
        self._may_rewrite = False

    def tail(self) -> str | None:
        """A relation of the last rows, if they can be had without reading the others."""
        width = len(self.types)
        if self._is_parquet:
            ((rows,),) = self.run(f"select count(*) from {self.rows}")
            return f"(from {self._parquet} as file({_names(width)}) where file_row_number >= {rows - _TAIL_ROWS})"
        if not (self._csv and self.table.delimiter):
            return None
        # No cell holds a line break, or the file would have been rewritten.
        with self._csv.open("rb") as file:
            file.seek(max(self._csv.stat().st_size - _TAIL_BYTES, 0))
            (copy := self._copy.with_suffix(".tail")).write_bytes(b"\n".join(file.read().splitlines()[1:]))
        return _csv_sql(copy, width, self.table.delimiter, "header = false, null_padding = true")

    def row_number(self, ordinal: int) -> int:
        """The row as a spreadsheet shows it. DuckDB does not count the empty lines of a CSV file."""
        if not self._csv:
            return ordinal
        return self.table.header_row + ordinal + bisect_left(self._rows_above_empty_lines, ordinal)

    @cached_property
    def _rows_above_empty_lines(self) -> Sequence[int]:
        assert self._csv
        with self._csv.open(encoding="utf-8", errors="replace") as lines:
            next(csv.reader(lines, delimiter=self.table.delimiter or ","))
            empty = (number for number, line in enumerate(lines) if line == "\n")
            return array("q", (number - earlier for earlier, number in enumerate(empty)))
