"""Marks a file that the user named, so that a later run knows whether it is still as we wrote it.

The mark is a checksum, kept where it changes nothing that a reader sees. In doubt, a file is the user's.
"""

import hashlib
import os
import re
import zipfile
from pathlib import Path

WORKBOOK_TITLE = "Exact odds of games of chance"
PAR_TITLE_END = ": PAR sheet"

# The last line, in the formats that have comments.
_PAGE_COMMENT = b"\n<!-- oddsdb checksum %s -->\n"
_COMMENTS = {".html": _PAGE_COMMENT, ".htm": _PAGE_COMMENT, ".toml": b"\n# oddsdb checksum %s\n"}
_SECOND = 10**9


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest()[:16].encode()


def _archive_comment(archive: zipfile.ZipFile) -> bytes:
    parts = [(part.filename, part.CRC) for part in archive.infolist()]
    return b"oddsdb checksum " + _checksum(repr(parts).encode())


def _fraction_of_a_second(path: Path) -> int:
    """CSV has no room for a checksum, so it goes in the time of modification. In nanoseconds, and never 0."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").digest()
    # Whole microseconds, which Windows can store too.
    return 1000 * (1 + int.from_bytes(digest) % 999_999)


def is_our_workbook(path: Path) -> bool:
    """Ours is dated 1980 throughout. A program that saves it dates the document, or the parts of its archive."""
    with zipfile.ZipFile(path) as archive:
        properties = archive.read("docProps/core.xml").decode()
        return (
            all(part.date_time[0] == 1980 for part in archive.infolist())
            and any(f"{title}</dc:title>" in properties for title in (WORKBOOK_TITLE, PAR_TITLE_END))
            and ">1980-01-01T00:00:00Z</dcterms:modified>" in properties
            and "<cp:lastModifiedBy></cp:lastModifiedBy>" in properties
        )


def seal(path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix in _COMMENTS:
        # A slot that is tuned a second time has brought the first checksum along.
        content = re.sub(rb"\r?\n# oddsdb checksum \w+\r?\n", b"", path.read_bytes())
        path.write_bytes(content + _COMMENTS[suffix] % _checksum(content))
    elif suffix == ".zip":
        with zipfile.ZipFile(path, "a") as archive:
            archive.comment = _archive_comment(archive)
    elif suffix != ".xlsx":
        status = path.stat()
        second = status.st_mtime_ns // _SECOND * _SECOND
        os.utime(path, ns=(status.st_atime_ns, second + _fraction_of_a_second(path)))


def is_sealed(path: Path) -> bool:
    suffix = path.suffix.lower()
    try:
        if suffix in _COMMENTS:
            content, comment = path.read_bytes(), _COMMENTS[suffix]
            body = content[: -len(comment % _checksum(b""))]
            return content == body + comment % _checksum(body)
        if suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                return archive.comment == _archive_comment(archive)
        if suffix == ".xlsx":
            return is_our_workbook(path)
        return path.stat().st_mtime_ns % _SECOND == _fraction_of_a_second(path)
    except Exception:  # The file can hold anything, and what cannot be read is not ours.
        return False
