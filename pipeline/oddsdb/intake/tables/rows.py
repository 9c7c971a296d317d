"""The rows of a delimited text file or a frame, one at a time, numbered as a spreadsheet shows them."""

import codecs
import csv
import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from oddsdb.core.errors import OddsError, first_line
from oddsdb.intake.text import marked_encoding
from oddsdb.runtime.inputs import record_input

if TYPE_CHECKING:
    import polars as pl

# Text has no surrounding spaces. Only a workbook or a frame has cells of the other types.
Cell = str | Decimal | date | time | timedelta
Kind = Literal["text", "workbook", "parquet"]

HEAD = 2**18

_SIGNATURES: dict[bytes, Kind] = {
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1": "parquet",
}
_INVISIBLE = " \t\r\n\x1a\u00a0\u202f\u2009\u200b\u200e\u200f\ufeff\u3000"


@dataclass(frozen=True)
class Row:
    number: int
    cells: tuple[Cell, ...]

    def at(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else ""


def kind_of(path: Path, max_bytes: int) -> Kind:
    """What the file is, whatever its name says. Refuses one that is missing, empty or too large."""
    record_input(path)
    try:
        with path.open("rb") as file:
            start = file.read(4)
        size = path.stat().st_size
    except OSError as error:
        raise OddsError(f"Cannot read {path}: {first_line(error)}. Check the path.") from error
    if size > max_bytes:
        raise OddsError(
            f"{path} is larger than the limit of {max_bytes // 2**20:,} MB for this kind of file."
        )
    if not size:
        raise OddsError(f"{path} is empty, or is a pipe. Give a saved file with a header and rows.")
    return _SIGNATURES.get(start, "text")


def encoding_of(path: Path, whole: bool = True) -> str:
    """Judged by the whole file, or only by its start."""
    with path.open("rb") as file:
        head = file.read(HEAD)
        marked = marked_encoding(head[:4096])
        for encoding in [marked] if marked else ["utf-8", "cp1252"]:
            decoder = codecs.getincrementaldecoder(encoding)()
            file.seek(len(head))
            try:
                is_text = "\0" not in decoder.decode(head)
                while whole and (block := file.read(2**22)):
                    decoder.decode(block)
                decoder.decode(b"", final=whole)
            except UnicodeError:
                continue
            if is_text:
                return encoding
    raise OddsError(
        f"{path} is not a workbook, nor text in UTF-8, UTF-16 or Windows-1252. Save it as CSV or xlsx."
    )


def trimmed(number: int, cells: list[Cell]) -> Row:
    while cells and cells[-1] == "":
        cells.pop()
    return Row(number, tuple(cells))


def cell_text(cell: str) -> str:
    """`="1/4"` is how an export keeps a spreadsheet from taking text for a date."""
    text = cell.strip(_INVISIBLE)
    return text[2:-1] if len(text) > 2 and text.startswith('="') and text.endswith('"') else text


def text_rows(path: Path, encoding: str, delimiter: str) -> Iterator[Row]:
    """Blank rows have no cells."""
    with path.open(encoding=encoding, errors="replace") as file:
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
        try:
            for number, cells in enumerate(reader, 1):
                yield trimmed(number, [cell_text(cell) for cell in cells])
        except csv.Error as error:
            raise OddsError(
                f"{path}, line {reader.line_num}: {error}. Look for a quote that is not closed."
            ) from error


def frame_rows(frame: "pl.DataFrame") -> Iterator[Row]:
    """The first row of values is row 1. A float is the shortest decimal that stands for it."""
    import polars as pl

    # As a double, the single 0.1 would be 0.10000000149.
    doubles = frame.with_columns(pl.selectors.float().cast(pl.String).cast(pl.Float64))
    for number, values in enumerate(doubles.iter_rows(), 1):
        yield trimmed(number, [_frame_cell(value) for value in values])


def _frame_cell(value: object) -> Cell:
    if isinstance(value, Decimal | date | time | timedelta):
        return value
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < math.inf:
        return Decimal(repr(value).removesuffix(".0"))
    return "" if value is None else cell_text(str(value))
