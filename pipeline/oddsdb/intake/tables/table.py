"""A table that has been found: its header, its columns by their roles, and its rows by their kinds."""

import math
import re
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from itertools import islice, pairwise, starmap

import polars as pl

from oddsdb.core.errors import OddsError
from oddsdb.core.words import counted
from oddsdb.intake.tables.cell_errors import NO_RESULT, address, error_refusal, is_error
from oddsdb.intake.tables.headers import Role
from oddsdb.intake.tables.merged_cells import Merge, with_merges
from oddsdb.intake.tables.rows import Row, RowKind, trimmed
from oddsdb.intake.tables.sources import TableFile
from oddsdb.intake.tables.workbooks import Worksheet
from oddsdb.intake.values.numbers import Cell

MAX_COLUMNS = 2_000
MAX_ROWS = 100_000
# A note names this many rows. Footnotes are looked for among the last rows, and a column is judged by its first.
_NAMED_ROWS, _LAST_ROWS, _JUDGED_ROWS = 5, 20, 30
_SUM = re.compile(rf"{NO_RESULT}(SUM|SUMPRODUCT|SUBTOTAL|AVERAGE)\([^!]*", re.IGNORECASE)
# A row that was typed with another delimiter, such as Small;2;2 among commas.
_RUN_TOGETHER = re.compile(r"[^\W\d][;,\t|]-?\d[-\d.,;\t|/%x]*$")

TakeNote = Callable[[str], None]


@dataclass(frozen=True)
class InputTable:
    """`name` is how messages call it. A table without a header has empty headings."""

    name: str
    file: TableFile | None = None
    header: tuple[str, ...] = ()
    # The data stands below this row.
    header_row: int = -1
    # Each row of the file or the sheet, titles and blank rows too, and the first of them.
    every_row: Callable[[], Iterable[Row]] = field(default=tuple, compare=False, repr=False)
    first_rows: tuple[Row, ...] = field(default=(), repr=False)
    delimiter: str | None = None
    worksheet: Worksheet | None = field(default=None, compare=False, repr=False)
    frame: pl.DataFrame | None = field(default=None, compare=False, repr=False)
    # Text that is among none of its rows, such as that around a Markdown table.
    prose: tuple[Row, ...] = field(default=(), repr=False)
    # What --sheet calls it: a worksheet's name, or a Markdown table's number.
    sheet: str | None = None
    # If it lies on its side in the file, the row there of each of its columns.
    turned_from: tuple[int, ...] = ()
    # Set by `using`. Until then, `rows` gives errors as the texts that they are.
    used: tuple[int, ...] | None = None
    summed: tuple[int, ...] = ()
    skipped: Collection[int] = ()

    def __str__(self) -> str:
        return self.name

    def place(self, row: int, column: int | None = None) -> str:
        """Names a row or a cell in a message."""
        along, across = ("column", "row") if self.turned_from else ("row", "column")
        if column is None:
            return f"{self}, {along} {row}"
        heading = self.header[column][:40] if column < len(self.header) else ""
        return f"{self}, {along} {row}, {across} {repr(heading) if heading else column + 1}"

    def in_file(self, row: int, column: int) -> tuple[int, int]:
        """The row and the place in it that a cell has in the file."""
        return (self.turned_from[column], row - 1) if self.turned_from else (row, column)

    # Where the table lies.

    def headed_by(self, row: Row) -> "InputTable":
        header = tuple(str(cell)[:200] for cell in row.cells[:MAX_COLUMNS])
        return replace(self, header_row=row.number, header=header)

    def starting_at(self, first: Row, narrowest_header: int = 2) -> "InputTable":
        """With this as its first row of data. The row above is its header, if that is wide enough."""
        above = [row for row in self.first_rows if row.cells and row.number < first.number]
        if above and len(above[-1].cells) >= narrowest_header:
            return self.headed_by(above[-1])
        return replace(self, header_row=first.number - 1, header=("",) * len(first.cells))

    def turned(self) -> "InputTable":
        """With its first column as its header. Titles and footnotes stay prose."""
        rows = [row for row in self.every_row() if row.cells]
        prose = [row for row in rows if row.is_lone_text]
        rows = [row for row in rows if not row.is_lone_text]
        width = max((len(row.cells) for row in rows), default=0)
        columns = tuple(trimmed(n + 1, [row.at(n) for row in rows]) for n in range(width))
        turned = replace(
            self,
            every_row=partial(iter, columns),
            first_rows=columns,
            delimiter=None,
            frame=None,
            prose=(*self.prose, *prose),
            turned_from=tuple(row.number for row in rows),
        )
        return turned.headed_by(next((column for column in columns if column.cells), Row(0, ())))

    def sections(self) -> list["InputTable"]:
        """The table, parted at each title among its rows."""
        rows = list(self.rows())
        titles = [row for row in rows if row.is_lone_text]
        starts = [self.header_row, *(title.number for title in titles), math.inf]
        parts = []
        for start, end in pairwise(starts):
            if own := tuple(row for row in rows if start < row.number < end):
                part = replace(self, header_row=int(start), every_row=partial(iter, own), first_rows=own)
                parts.append(replace(part, prose=(*self.titles, *self.prose, *titles)))
        return parts

    @property
    def titles(self) -> list[Row]:
        """What stands above the header, or above the data where there is none. The nearest comes first."""
        last = self.header_row - 1 if any(self.header) else self.header_row
        rows = {row.number: row for row in self.first_rows if row.cells and row.number <= last}
        rows |= {row.number: row for row in self.prose if row.number <= self.header_row}
        return [rows[number] for number in sorted(rows, reverse=True)]

    def captions(self) -> list[str]:
        """The titles, the prose and the footnotes."""
        last = (row for row in deque(self.every_row(), _LAST_ROWS) if len(row.filled) == 1)
        return [row.text for row in (*self.titles, *self.prose, *last)]

    # Its columns.

    def sample(self) -> list[Row]:
        """The first rows below the header, as they stand."""
        rows = (row for row in self.first_rows or self.rows() if row.number > self.header_row and row.cells)
        return list(islice(rows, _JUDGED_ROWS))

    def _holds(self, column: int, role: Role) -> bool:
        if not role.holds or role.given:
            return True
        cells = [row.at(column) for row in self.sample() if row.at(column) != "" and not row.is_summary]
        if not cells:
            # Empty cells do not speak against a heading, and nothing speaks for a guess.
            return bool(role.headings)
        return sum(bool(role.holds(cell)) for cell in cells) > len(cells) / 2

    def claim(self, roles: Iterable[Role], taken: Iterable[int] = ()) -> dict[str, int]:
        """The column of each role that has one, by the role's name. No column has two roles.

        Columns that the user named come first. Of several roles with one name, the first that is found counts.
        A role that lists no headings is a guess, and counts only if just one column fits it.
        """
        found: dict[str, int] = {}
        used = set(taken)
        for role in sorted(roles, key=lambda role: not role.given):
            if role.name in found:
                continue
            free = [
                text if n not in used and self._holds(n, role) else "" for n, text in enumerate(self.header)
            ]
            is_sure = role.given or role.headings or len(role.matches(free)) == 1
            if is_sure and (column := role.find(free, self)) is not None:
                found[role.name] = column
                used.add(column)
        return found

    def using(
        self, used: Iterable[int | None], summed: Iterable[int | None] = (), skipped: Collection[int] = ()
    ) -> "InputTable":
        """The same table, whose `rows` refuse an error in a `used` column and pass over one elsewhere.

        The `summed` columns are added up, so a merged cell in one could count once or in each of its rows.
        The `skipped` rows are those that the user has left out.
        """
        return replace(
            self,
            used=tuple(sorted(column for column in used if column is not None)),
            summed=tuple(column for column in summed if column is not None),
            skipped=skipped,
        )

    # Its rows.

    def rows(self) -> Iterator[Row]:
        """The rows below the header that are not blank. Each has the values of the merged cells that cover it."""
        rows: Iterator[Row] = (row for row in self.every_row() if row.number > self.header_row)
        if self.worksheet and self.worksheet.merges and not self.turned_from:
            rows = starmap(self._unmerged, with_merges(rows, self.worksheet.merges))
        rows = (self.checked(row) for row in rows if row.number not in self.skipped)
        return (row for row in rows if row.cells)

    def repeats_header(self, row: Row) -> bool:
        columns = [n for n in self.used or range(len(self.header)) if n < len(self.header)]
        return any(self.header[n] for n in columns) and all(
            str(row.at(n)).casefold() == self.header[n].casefold() for n in columns
        )

    def _kind(self, row: Row, own: RowKind | None) -> RowKind | None:
        """None for a lone text, which is a footnote only if no data follows it."""
        if own is RowKind.DATA:
            return own
        if self.repeats_header(row):
            return RowKind.HEADER
        if row.is_summary:
            return RowKind.SUMMARY
        if own or not row.is_lone_text or _RUN_TOGETHER.search(row.text):
            return own or RowKind.DATA
        return RowKind.REMARK if str(row.filled[0]).startswith("#") else None

    def body(
        self,
        note: TakeNote,
        own_kind: Callable[[Row], RowKind | None] = lambda row: None,
        *,
        rows: Iterable[Row] | None = None,
        max_rows: int = MAX_ROWS,
        has_margin: bool = False,
    ) -> Iterator[Row]:
        """The rows of data. Totals, repeated headers and remarks are left out, with a note.

        `own_kind` classes the rows that the caller knows better. A text among the data may be a row that lost its
        figures, so it stays. In a table that `has_margin`, remarks may stand right of the last heading.
        """
        left_out: dict[RowKind, list[int]] = defaultdict(list)
        texts: list[Row] = []
        for count, row in enumerate(self.rows() if rows is None else rows):
            if count == max_rows:
                raise OddsError(
                    f"{self} has more than the limit of {max_rows:,} rows. Add up or remove some."
                )
            kind = self._kind(row, own_kind(row))
            if kind is None:
                texts.append(row)
            elif kind is RowKind.DATA:
                self._require_width(row, has_margin)
                yield from (*texts, row)
                texts = []
            else:
                left_out[kind].append(row.number)
        left_out[RowKind.REMARK] += [row.number for row in texts]
        for kind, numbers in left_out.items():
            if numbers:
                note(self.skipped_note(kind, sorted(numbers), len(numbers)))

    def skipped_note(self, kind: RowKind, first: Sequence[int], count: int) -> str:
        """`first` are the numbers of the first such rows, if they are known."""
        plural, first = "s" * (count > 1), first[:_NAMED_ROWS]
        named = ", ".join(map(str, first)) + ", ..." * (count > len(first))
        where = f" ({'column' if self.turned_from else 'row'}{plural} {named})" if first else ""
        return f"{self}: skipped {counted(count, kind.value)}{where}."

    def _require_width(self, row: Row, has_margin: bool) -> None:
        """A delimiter within a cell pushes the rest of its row along."""
        surplus = row.cells[len(self.header) :]
        is_pushed = self.delimiter == "," and any(str(cell)[:1].isdigit() for cell in surplus)
        if self.delimiter and surplus and (is_pushed or not has_margin):
            raise OddsError(
                f"{self.place(row.number)} has {len(row.cells)} cells, and the table {len(self.header)} columns. "
                f"Put quotes around a cell that holds {self.delimiter!r}, or name every column."
            )

    def require_no_error(self, row: int, column: int, cell: Cell) -> None:
        if is_error(cell):
            raise error_refusal(self.place(row, column), self._cell_name(row, column), str(cell))

    def _cell_name(self, row: int, column: int) -> str:
        row, column = self.in_file(row, column)
        if self.worksheet:
            return f"cell {address(row, self.worksheet.first_column + column)}"
        return f"cell {address(row, column)}" if self.delimiter else "the cell"

    def _used_cells(self, row: Row) -> list[Cell]:
        cells = row.cells if self.used is None else map(row.at, self.used)
        return [cell for cell in cells if cell != ""]

    def checked(self, row: Row) -> Row:
        """Refuses an error in a used column."""
        if self.used is None or not any(map(is_error, row.cells)):
            return row
        # A totals row is no part of the table, whether or not its sums have a result. Nor is a remark.
        has_no_values = all(_SUM.fullmatch(str(cell)) or _is_words(cell) for cell in self._used_cells(row))
        if has_no_values or row.is_summary:
            return trimmed(row.number, ["" if is_error(cell) else cell for cell in row.cells])
        for column in self.used:
            self.require_no_error(row.number, column, row.at(column))
        return row

    def _unmerged(self, row: Row, covering: list[tuple[Merge, Cell]]) -> Row:
        """A row with nothing of its own only makes the one above it taller."""
        if not covering or not self._used_cells(row) or row.is_summary:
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
