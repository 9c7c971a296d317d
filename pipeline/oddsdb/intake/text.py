"""Reads a text file in whatever encoding an editor or a spreadsheet saved it."""

import codecs
from pathlib import Path

from oddsdb.core.errors import OddsError, first_line
from oddsdb.runtime.inputs import record_input

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def marked_encoding(head: bytes) -> str | None:
    """The encoding that a byte order mark, or the zero bytes of unmarked UTF-16, give away."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    pairs = len(head) // 2
    if pairs and head[1::2].count(0) > 0.6 * pairs > head[0::2].count(0):
        return "utf-16-le"
    if pairs and head[0::2].count(0) > 0.6 * pairs > head[1::2].count(0):
        return "utf-16-be"
    return None


def decode(data: bytes, origin: str) -> str:
    """Text with Unix line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    marked = marked_encoding(data[:4096])
    for encoding in [marked] if marked else ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    raise OddsError(f"{origin} is not a text file in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")


def read_bytes(path: Path, limit: int) -> bytes:
    """The whole file, or a refusal if it has more than `limit` bytes."""
    record_input(path)
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise OddsError(f"Cannot read {path}: {first_line(error)}. Check the path.") from error
    if len(data) > limit:
        raise OddsError(f"{path} is larger than the limit of {limit // 2**20} MB for this kind of file.")
    return data


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), str(path))
