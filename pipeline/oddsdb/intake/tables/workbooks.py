"""The worksheets of an xlsx, xls or ods workbook: their rows, errors, merged cells and percent formats.

calamine reads the values. It gives no formats, so those come from a second reader for each kind of workbook.
"""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import IO, Any
from xml.etree import ElementTree

from oddsdb.core.errors import OddsError, first_line
from oddsdb.intake.tables.frames import MAX_CELLS
from oddsdb.intake.tables.hidden_errors import with_errors_as_text
from oddsdb.intake.tables.merged_cells import Merge
from oddsdb.intake.tables.rows import Row, cell_text, trimmed
from oddsdb.intake.tables.sources import TableFile
from oddsdb.intake.values.numbers import Cell

MAX_UNPACKED = 2**30

# Rows from 1, columns from 0, and the code of the cell's number format.
Formats = Iterator[tuple[int, int, str]]

_STATED_CORNER = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>(?!</)')
# Formats 9 and 10 are built-in percentages.
_PERCENT_STYLE = rb'formatCode="[^"]*%|numFmtId="(9|10)"'
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}%s"


def _cell(value: Any) -> Cell:
    if isinstance(value, str | bool):
        return cell_text(str(value))
    # A spreadsheet keeps 15 digits. The rest of the double is noise.
    return Decimal(f"{value:.15g}") if isinstance(value, int | float) else value


def _size(addresses: list[tuple[bytes, bytes]]) -> int:
    """The number of cells from A1 to the furthest of these columns and rows."""
    letters = max((column for column, _ in addresses), key=lambda column: (len(column), column), default=b"")
    width = sum((letter - 64) * 26**n for n, letter in enumerate(reversed(letters)))
    return width * max((int(row) for _, row in addresses), default=0)


def _require_small(file: TableFile) -> None:
    """The reader holds a whole sheet in memory, up to its last value, so that is measured first."""
    with file.open() as content, zipfile.ZipFile(content) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise OddsError(
                f"{file.name} unpacks to over the limit of {MAX_UNPACKED // 2**20:,} MB. Save it as CSV."
            )
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            with archive.open(name) as sheet:
                stated = _size(_STATED_CORNER.findall(sheet.read(4096)))
            # The size that a sheet states includes blanks that only have a format.
            if stated > MAX_CELLS and _size(_FILLED_CELL.findall(archive.read(name))) > MAX_CELLS:
                raise OddsError(
                    f"{file.name} has a sheet whose values span more than the limit of {MAX_CELLS:,} cells. "
                    "Delete stray cells far from the table, or save it as CSV."
                )


def _unreadable(file: TableFile, error: Exception) -> OddsError:
    return OddsError(
        f"{file.name} cannot be read as a workbook: {first_line(error)}. Save it again as xlsx or CSV."
    )


def _xlsx_formats(content: IO[bytes], name: str) -> Formats:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):
        sheet = load_workbook(content, read_only=True, data_only=True, keep_links=False)[name]
        # The size that a sheet states may be wrong.
        sheet.reset_dimensions()
        for row in sheet.iter_rows():
            yield from ((cell.row, cell.column - 1, cell.number_format) for cell in row if cell.value)


def _ods_formats(content: bytes, name: str) -> Formats:
    """An ods cell keeps its text as shown, and says if it is a true percentage."""

    def with_places(parts: Any, repeats: str, first: int) -> Iterator[tuple[range, Any]]:
        for part in parts:
            places = range(first, first := first + int(part.get(_ODS % ("table", repeats), 1)))
            yield places, part

    sheets = ElementTree.fromstring(content).iter(_ODS % ("table", "table"))
    sheet = next(sheet for sheet in sheets if sheet.get(_ODS % ("table", "name")) == name)
    for rows, cells in with_places(sheet.iter(_ODS % ("table", "table-row")), "number-rows-repeated", 1):
        for columns, cell in with_places(cells, "number-columns-repeated", 0):
            kind, shown = cell.get(_ODS % ("office", "value-type")), cell.find(_ODS % ("text", "p"))
            has_sign = kind == "float" and shown is not None and "%" in "".join(shown.itertext())
            if kind == "percentage" or has_sign:
                code = "%" if kind == "percentage" else '"%"'
                yield from ((row, column, code) for row in rows for column in columns)


@dataclass(frozen=True)
class Worksheet:
    """It is loaded on first use. Its rows leave out the empty columns on the left."""

    file: TableFile
    name: str
    workbook: Any

    @cached_property
    def _cells(self) -> Any:
        from python_calamine import CalamineError

        try:
            return self.workbook.get_sheet_by_name(self.name)
        except CalamineError as error:
            raise _unreadable(self.file, error) from error

    @cached_property
    def _xls(self) -> Any:
        """The sheet as xlrd reads it, with its errors and formats. None unless the workbook is of that old kind."""
        if self.file.start.startswith(b"PK"):
            return None
        import xlrd

        options = {"logfile": io.StringIO(), "formatting_info": True, "ignore_workbook_corruption": True}
        try:
            with self.file.open() as content:
                return xlrd.open_workbook(file_contents=content.read(), **options).sheet_by_name(self.name)
        except Exception as error:  # xlrd meets a damaged file with errors of many kinds.
            raise _unreadable(self.file, error) from error

    @property
    def first_column(self) -> int:
        return int(self._cells.start[1]) if self._cells.height else 0

    @cached_property
    def merges(self) -> list[Merge]:
        shift = self.first_column
        return [
            Merge(range(top + 1, bottom + 2), range(left - shift, right - shift + 1))
            for (top, left), (bottom, right) in self._cells.merged_cell_ranges or ()
            if left >= shift
        ]

    def _with_xls_errors(self, number: int, values: list[Any]) -> list[Any]:
        import xlrd

        for column, cell in enumerate(self._xls.row(number - 1) if number <= self._xls.nrows else ()):
            if cell.ctype == xlrd.XL_CELL_ERROR:
                values[column - self.first_column] = xlrd.error_text_from_code.get(cell.value, "#ERROR!")
        return values

    def rows(self) -> Iterator[Row]:
        for number, values in enumerate(self._cells.iter_rows() if self._cells.height else (), 1):
            shown = self._with_xls_errors(number, values) if self._xls else values
            yield trimmed(number, [_cell(value) for value in shown])

    def _formats(self) -> Formats:
        if sheet := self._xls:
            for row in range(sheet.nrows):
                for column, cell in enumerate(sheet.row(row)):
                    code = sheet.book.format_map[sheet.book.xf_list[cell.xf_index].format_key].format_str
                    yield row + 1, column, code or ""
            return
        with self.file.open() as content, zipfile.ZipFile(content) as archive:
            names = archive.namelist()
            if "content.xml" in names:
                yield from _ods_formats(archive.read("content.xml"), self.name)
            # Without any percent format, the slow reader is spared.
            elif "xl/styles.xml" in names and re.search(_PERCENT_STYLE, archive.read("xl/styles.xml")):
                yield from _xlsx_formats(content, self.name)

    @cached_property
    def percent_formats(self) -> dict[tuple[int, int], bool]:
        """By row and place, the cells that show a percent sign: whether that sign is only text.

        A true percent format shows 0.25 as 25%. One in which the sign is quoted or escaped shows 25 so.
        """
        # openpyxl fails, with errors of many kinds, on some files whose values can be read.
        with suppress(Exception):
            return {
                (row, column - self.first_column): "%" not in re.sub(r'"[^"]*"|[\\_*].', "", code)
                for row, column, code in self._formats()
                if "%" in code
            }
        return {}


def worksheets(file: TableFile) -> list[Worksheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        if is_zip := file.start.startswith(b"PK"):
            _require_small(file)
        with with_errors_as_text(file) if is_zip else file.open() as content:
            workbook = CalamineWorkbook.from_filelike(content)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise _unreadable(file, error) from error
    sheets = (found for found in workbook.sheets_metadata if found.typ == SheetTypeEnum.WorkSheet)
    return [Worksheet(file, sheet.name, workbook) for sheet in sheets]
