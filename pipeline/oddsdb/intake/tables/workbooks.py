"""The worksheets of an xlsx, xls or ods workbook: their rows, errors included, and their merged cells."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from oddsdb.core.errors import OddsError, first_line
from oddsdb.intake.tables.hidden_errors import with_errors_as_text, xls_errors
from oddsdb.intake.tables.merged_cells import Merge
from oddsdb.intake.tables.rows import Cell, Row, cell_text, trimmed

MAX_CELLS = 20_000_000
MAX_UNPACKED = 2**30


def _cell(value: Any) -> Cell:
    if isinstance(value, str | bool):
        return cell_text(str(value))
    # A spreadsheet keeps 15 digits. The rest of the double is noise.
    return Decimal(f"{value:.15g}") if isinstance(value, int | float) else value


def _require_small(path: Path) -> None:
    """The reader holds a whole sheet in memory, up to its last cell, so that is measured first."""
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise OddsError(
                f"{path} unpacks to over the limit of {MAX_UNPACKED // 2**20:,} MB. Save it as CSV."
            )
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            with archive.open(name) as sheet:
                corner = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', sheet.read(4096))
            width = (
                sum((letter - 64) * 26**n for n, letter in enumerate(reversed(corner[1]))) if corner else 0
            )
            if corner and width * int(corner[2]) > MAX_CELLS:
                raise OddsError(
                    f"{path} has a sheet that reaches to {(corner[1] + corner[2]).decode()}, past the limit of "
                    f"{MAX_CELLS:,} cells. Delete stray cells, or save it as CSV."
                )


def _unreadable(path: Path, error: Exception) -> OddsError:
    return OddsError(
        f"{path} cannot be read as a workbook: {first_line(error)}. Save it again as xlsx or CSV."
    )


@dataclass(frozen=True)
class Worksheet:
    """It is loaded on first use. Its rows leave out the empty columns on the left."""

    path: Path
    name: str
    workbook: Any

    @cached_property
    def _cells(self) -> Any:
        from python_calamine import CalamineError

        try:
            return self.workbook.get_sheet_by_name(self.name)
        except CalamineError as error:
            raise _unreadable(self.path, error) from error

    @cached_property
    def _xls_errors(self) -> dict[int, dict[int, str]]:
        try:
            return {} if zipfile.is_zipfile(self.path) else xls_errors(self.path, self.name)
        except Exception as error:  # xlrd meets a damaged file with errors of many kinds.
            raise _unreadable(self.path, error) from error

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

    def rows(self) -> Iterator[Row]:
        for number, values in enumerate(self._cells.iter_rows() if self._cells.height else (), 1):
            if errors := self._xls_errors.get(number):
                values = [errors.get(column, value) for column, value in enumerate(values, self.first_column)]
            yield trimmed(number, [_cell(value) for value in values])


def worksheets(path: Path) -> dict[str, Worksheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        if is_zip := zipfile.is_zipfile(path):
            _require_small(path)
        with with_errors_as_text(path) if is_zip else path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise _unreadable(path, error) from error
    names = (found.name for found in workbook.sheets_metadata if found.typ == SheetTypeEnum.WorkSheet)
    return {name: Worksheet(path, name, workbook) for name in names}
