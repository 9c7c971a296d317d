"""A log as a plain file: gzip is unpacked, and a frame saved as Parquet, in a temporary folder."""

import gzip
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from oddsdb.core.errors import OddsError, first_line
from oddsdb.intake.tables.layout import Layout
from oddsdb.runtime.inputs import record_input

_GZIP = b"\x1f\x8b"


@dataclass(frozen=True)
class LogFile:
    """`path` is the file to read, and `name` what the user knows it as."""

    path: Path
    name: str

    @contextmanager
    def named(self) -> Iterator[None]:
        """Keeps the temporary file out of errors."""
        try:
            yield
        except OddsError as error:
            if self.name == str(self.path):
                raise
            raise OddsError(str(error).replace(str(self.path), self.name)) from error


@dataclass(frozen=True)
class NamedLayout(Layout):
    """Messages call the file by `name`."""

    name: str = ""

    def __str__(self) -> str:
        return super().__str__().replace(str(self.path), self.name, 1)


def _is_gzip(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(_GZIP)) == _GZIP
    except OSError:
        # The reader says why the file cannot be opened.
        return False


def file_source(path: Path, copy: Path) -> LogFile:
    record_input(path)
    if not _is_gzip(path):
        return LogFile(path, str(path))
    try:
        with gzip.open(path) as packed, copy.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked, 2**22)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise OddsError(
            f"{path} is a damaged or incomplete gzip file: {first_line(error)}. Copy or pack it again."
        ) from error
    except OSError as error:
        raise OddsError(
            f"Cannot unpack {path}: {first_line(error)}. Set TMPDIR to a folder with room for it."
        ) from error
    with copy.open("rb") as unpacked_start:
        if unpacked_start.read(262)[257:] == b"ustar":
            raise OddsError(f"{path} is a tar archive. Unpack it, and name the logs in it.")
    return LogFile(copy, str(path))


def frame_source(frame: pl.DataFrame, name: str, copy: Path) -> LogFile:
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
    return LogFile(copy, name)
