"""Brings out the errors that calamine, the workbook reader, would give as empty cells.

openpyxl shows them, but takes ten times as long over a large log. So a workbook that has any is copied, with
each turned into a text cell, and calamine reads the copy.
"""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from oddsdb.intake.tables.cell_errors import NO_RESULT
from oddsdb.intake.tables.sources import TableFile

_ERROR_TYPE = re.compile(rb"""t=["']e["'](?=[^<>]*>)""")
_FORMULA_CELL = re.compile(
    rb"<(?P<prefix>\w+:|)c\b(?P<attributes>[^>]*)>\s*"
    rb"<(?P=prefix)f\b[^>]*?(?:/>|>(?P<formula>[^<]*)</(?P=prefix)f>)\s*"
    rb"(?P<value><(?P=prefix)v\b[^>]*?(?:/>|>(?P<result>[^<]*)</(?P=prefix)v>)\s*)?</(?P=prefix)c>"
)
_TYPE = re.compile(rb"""\st=["'](\w+)["']""")
_COLUMN = re.compile(rb"""\br=["']([A-Z]+)""")
# A library that does not calculate asks the spreadsheet to do so on opening the file.
_NOT_CALCULATED = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")
_PLAIN_ARITHMETIC = re.compile(rb"(\d+(?:\.\d+)?)(?:([-+*/])(\d+(?:\.\d+)?))?")
_ODS_ERROR = re.compile(rb'office:string-value="" calcext:value-type="error"')


def _is_plainly_zero(formula: bytes) -> bool | None:
    """None unless the formula is two numbers with one sign between them, or one number.

    >>> [_is_plainly_zero(formula) for formula in (b"0", b"1-1", b"0*5", b"23/2", b"B2*2")]
    [True, True, True, False, None]
    """
    if not (found := _PLAIN_ARITHMETIC.fullmatch(formula.replace(b" ", b""))):
        return None
    left, right = float(found[1]), float(found[3] or 0)
    by_sign = {b"+": left + right == 0, b"-": left == right, b"*": 0 in (left, right), b"/": left == 0}
    return by_sign[found[2] or b"+"]


def _with_missing_results(sheet: bytes, is_calculated: bool) -> bytes:
    """In a workbook that was never calculated, a result of 0 is the writer's placeholder.

    It is believed only if the formula plainly comes to 0, or if other results in its column were filled in.
    """

    def column(cell: re.Match[bytes]) -> bytes:
        return found[1] if (found := _COLUMN.search(cell["attributes"])) else b""

    def is_zero(cell: re.Match[bytes]) -> bool:
        return cell["result"] in (b"0", b"0.0")

    formulas = () if is_calculated else _FORMULA_CELL.finditer(sheet)
    filled_in = {column(cell) for cell in formulas if cell["result"] and not is_zero(cell)}

    def has_result(cell: re.Match[bytes]) -> bool:
        if not cell["result"]:
            # A formula may come to an empty text.
            return _TYPE.findall(cell["attributes"]) == [b"str"] and cell["value"] is not None
        if is_calculated or not is_zero(cell):
            return True
        is_right = _is_plainly_zero(cell["formula"] or b"")
        return column(cell) in filled_in if is_right is None else is_right

    def shown(cell: re.Match[bytes]) -> bytes:
        if has_result(cell):
            return cell[0]
        prefix, attributes = cell["prefix"], _TYPE.sub(b"", cell["attributes"])
        text = NO_RESULT.encode() + (cell["formula"] or b"")
        return b'<%bc%b t="str"><%bv>%b</%bv></%bc>' % (prefix, attributes, prefix, text, prefix, prefix)

    return _FORMULA_CELL.sub(shown, sheet)


def _changed_parts(archive: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
    names = archive.namelist()
    settings = archive.read("xl/workbook.xml") if "xl/workbook.xml" in names else b""
    is_calculated = not _NOT_CALCULATED.search(settings)
    for name in names:
        if name == "content.xml":
            original = archive.read(name)
            part = _ODS_ERROR.sub(b"", original)
        elif name.startswith("xl/worksheets/") and name.endswith(".xml"):
            original = archive.read(name)
            part = _ERROR_TYPE.sub(b't="str"', original)
            if any(tag in part for tag in (b"f>", b"f/>", b"<f ", b":f ")):
                part = _with_missing_results(part, is_calculated)
        else:
            continue
        if part != original:
            yield name, part


@contextmanager
def with_errors_as_text(file: TableFile) -> Iterator[IO[bytes]]:
    """An xlsx or ods workbook, open for reading: the file itself if it has no errors, else a copy."""
    with file.open() as content, zipfile.ZipFile(content) as archive:
        if not (changed := dict(_changed_parts(archive))):
            content.seek(0)
            yield content
            return
        with TemporaryFile() as saved:
            with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
                for name in archive.namelist():
                    copy.writestr(name, changed.pop(name) if name in changed else archive.read(name))
            saved.seek(0)
            yield saved
