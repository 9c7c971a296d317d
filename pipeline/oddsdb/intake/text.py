"""Reads a text file in whatever encoding an editor or a spreadsheet saved it."""

import codecs
import io
import json
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from oddsdb.core.errors import OddsError, first_line
from oddsdb.runtime.inputs import record_input

_BLOCK = 2**18


def encoding_of(file: IO[bytes], origin: str, whole: bool = True) -> str:
    """UTF-8, UTF-16, UTF-32 or else Windows-1252. Judged by the whole file, or only by its start."""
    # It goes by byte order marks and zero bytes. The statistical detectors misread files as short as a paytable.
    for encoding in (json.detect_encoding(file.read(4)), "cp1252"):
        file.seek(0)
        blocks = islice(iter(partial(file.read, _BLOCK), b""), None if whole else 1)
        decoder = codecs.getincrementaldecoder(encoding)()
        with suppress(UnicodeError):
            if "\0" not in decoder.decode(next(blocks, b"")):
                for block in blocks:
                    decoder.decode(block)
                decoder.decode(b"", final=whole)
                return encoding
    raise OddsError(f"{origin} is not a text file in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")


def decode(data: bytes, origin: str) -> str:
    """Text with Unix line ends."""
    text = data.decode(encoding_of(io.BytesIO(data), origin))
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    """The whole file, or a refusal if it has more than `limit` bytes."""
    record_input(path)
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise OddsError(f"Cannot read {path}: {first_line(error)}. Check the path.") from error
    if len(data) > limit:
        raise OddsError(f"{path} is larger than the limit of {limit // 2**20} MB for this kind of file.")
    return decode(data, str(path))
