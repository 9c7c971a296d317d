"""A table's file, and what to do with a file of another format.

A small one is read once. gzip is unpacked, and a log's frame saved, in a temporary folder.
"""

import gzip
import io
import re
import shutil
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Literal

import polars as pl

from oddsdb.core.errors import OddsError, first_line
from oddsdb.intake.text import encoding_of
from oddsdb.runtime.inputs import record_input

Source = Path | pl.DataFrame
Kind = Literal["text", "workbook", "parquet"]

_KEPT_BYTES = 2**20
_GZIP = b"\x1f\x8b"
_SIGNATURES: dict[bytes, Kind] = {
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1": "parquet",
}
_SAVE = "Save the table as CSV or xlsx."
_UNPACK = "Unpack it, and give the file that is in it."
_BY_START = {
    rb"%PDF-": "a PDF. Copy its table into a spreadsheet, and save that as CSV or xlsx.",
    rb"\x1f\x8b": f"a gzip archive. {_UNPACK}",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": f"an archive. {_UNPACK}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture. Type its table into a spreadsheet, and save that as CSV or xlsx.",
    rb"SQLite format 3\0|.{8}DUCK.\0": "a database. Export the table as CSV or Parquet.",
}
_BY_TEXT = {
    r"""\[\s*[\[{]|\[\s*$|\{\s*["'}]|\[[\d\s.,]+\]\s*$""": f"JSON. {_SAVE}",
    r"<(!doctype html|html|table)\b|<.*<(table|body|div|p)\b": (
        "HTML. Open it in a spreadsheet, and save the table as CSV or xlsx."
    ),
    r"<\?xml": f"XML. {_SAVE}",
}


@dataclass(frozen=True)
class TableFile:
    """`path` is the file to read, and `name` what the user knows it as."""

    path: Path
    name: str
    _encodings: dict[bool, str] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def start(self) -> bytes:
        """All of a small file. Refuses one that is missing or empty."""
        record_input(self.path)
        try:
            # A pipe has no size, and cannot be read twice.
            if not self.path.stat().st_size and not self.path.is_dir():
                raise OddsError(
                    f"{self.name} is empty, or is a pipe. Give a saved file with a header and rows."
                )
            with self.path.open("rb") as file:
                return file.read(_KEPT_BYTES)
        except OSError as error:
            raise OddsError(f"Cannot read {self.name}: {first_line(error)}. Check the path.") from error

    @property
    def kind(self) -> Kind:
        """What the file is, whatever its name says."""
        return _SIGNATURES.get(self.start[:4], "text")

    def open(self) -> IO[bytes]:
        return io.BytesIO(self.start) if len(self.start) < _KEPT_BYTES else self.path.open("rb")

    def encoding(self, whole: bool = True) -> str:
        """Judged by the whole file, or only by its start."""
        if whole not in self._encodings:
            with self.open() as file:
                self._encodings[whole] = encoding_of(file, self.name, whole)
        return self._encodings[whole]

    def text(self, whole: bool = True) -> IO[str]:
        """With Unix line ends. Without `whole` it is for reading the start only."""
        encoding = self.encoding(whole)
        return io.TextIOWrapper(self.open(), encoding, errors="replace")


def refuse_other_format(file: TableFile) -> None:
    """Refuses an archive, a PDF or another binary file that is no workbook."""
    start = file.start[:4096]
    for pattern, what in _BY_START.items():
        if re.match(pattern, start, re.DOTALL):
            raise OddsError(f"{file.name} looks like {what}")
    if start.startswith(b"PK"):
        with suppress(zipfile.BadZipFile), file.open() as content, zipfile.ZipFile(content) as archive:
            names = archive.namelist()
            if "word/document.xml" in names:
                raise OddsError(f"{file.name} looks like a Word document. Copy its table into a spreadsheet.")
            if not any(name == "content.xml" or name.lower().startswith(("xl/", "xl\\")) for name in names):
                raise OddsError(f"{file.name} looks like a zip archive. {_UNPACK}")


def refuse_other_text(file: TableFile) -> None:
    """Refuses JSON, HTML and XML. A table's title may look like these, so look for a table first."""
    with file.text(whole=False) as lines:
        text = lines.read(4096).strip()
    for pattern, what in _BY_TEXT.items():
        if re.match(pattern, text, re.DOTALL | re.IGNORECASE):
            raise OddsError(f"{file.name} looks like {what}")


def name_of(source: Source) -> str:
    return source.stem if isinstance(source, Path) else "table"


def as_file(source: Source | TableFile) -> TableFile | pl.DataFrame:
    """For a reader that looks at its source more than once."""
    return TableFile(source, str(source)) if isinstance(source, Path) else source


def file_source(path: Path, copy: Path) -> TableFile:
    if not (file := TableFile(path, str(path))).start.startswith(_GZIP):
        return file
    try:
        with file.open() as raw, gzip.open(raw) as packed, copy.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked, 2**22)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise OddsError(
            f"{path} is a damaged or incomplete gzip file: {first_line(error)}. Copy or pack it again."
        ) from error
    except OSError as error:
        raise OddsError(
            f"Cannot unpack {path}: {first_line(error)}. Set TMPDIR to a folder with room for it."
        ) from error
    if (file := TableFile(copy, str(path))).start[257:262] == b"ustar":
        raise OddsError(f"{path} is a tar archive. Unpack it, and name the logs in it.")
    return file


def frame_source(frame: pl.DataFrame, name: str, copy: Path) -> TableFile:
    """Structs become dotted columns, as nested JSON does."""
    if frame.is_empty():
        raise OddsError(f"{name} has no rounds. Give a log with a row for each round.")
    try:
        while structs := [column for column, kind in frame.schema.items() if kind == pl.Struct]:
            frame = frame.unnest(structs, separator=".")
        frame.select(pl.exclude(pl.Object)).cast({pl.Null: pl.String}).write_parquet(copy, compression="lz4")
    except (pl.exceptions.PolarsError, OSError) as error:
        raise OddsError(
            f"Cannot read {name}: {first_line(error)}. Select only the columns of the log."
        ) from error
    return TableFile(copy, name)
