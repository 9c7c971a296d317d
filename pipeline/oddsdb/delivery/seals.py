"""Tells a file that is as we wrote it from one of the user's. In doubt, it is theirs.

A file gets a checksum: in a comment if its format has them, and else in a hidden file beside it. A workbook needs
none, since any program that saves it changes its dates. An export's CSV files have theirs in datapackage.json.
"""

import hashlib
import re
import zipfile
from pathlib import Path

WORKBOOK_TITLE = "Exact odds of games of chance"
PAR_TITLE_END = ": PAR sheet"

_PAGE_COMMENT = b"\n<!-- oddsdb checksum %s -->\n"
_LAST_LINES = {".html": _PAGE_COMMENT, ".htm": _PAGE_COMMENT, ".toml": b"\n# oddsdb checksum %s\n"}
_HIDDEN_SUFFIX = ".oddsdb-checksum"


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest()[:16].encode()


def _archive_comment(archive: zipfile.ZipFile) -> bytes:
    parts = [(part.filename, part.CRC) for part in archive.infolist()]
    return b"oddsdb checksum " + _checksum(repr(parts).encode())


def _hidden_beside(path: Path) -> Path:
    return path.with_name(f".{path.name}{_HIDDEN_SUFFIX}")


def _is_our_workbook(path: Path) -> bool:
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
    if suffix in _LAST_LINES:
        # A slot that is tuned a second time has brought the first checksum along.
        content = re.sub(rb"\r?\n# oddsdb checksum \w+\r?\n", b"", path.read_bytes())
        path.write_bytes(content + _LAST_LINES[suffix] % _checksum(content))
    elif suffix == ".zip":
        with zipfile.ZipFile(path, "a") as archive:
            archive.comment = _archive_comment(archive)
    elif suffix != ".xlsx":
        _hidden_beside(path).write_text(file_hash(path))


def is_sealed(path: Path) -> bool:
    suffix = path.suffix.lower()
    try:
        if suffix in _LAST_LINES:
            content, last_line = path.read_bytes(), _LAST_LINES[suffix]
            body = content[: -len(last_line % _checksum(b""))]
            return content == body + last_line % _checksum(body)
        if suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                return archive.comment == _archive_comment(archive)
        if suffix == ".xlsx":
            return _is_our_workbook(path)
        if suffix == _HIDDEN_SUFFIX:
            return bool(re.fullmatch(r"sha256:\w{64}", path.read_text()))
        return _hidden_beside(path).read_text() == file_hash(path)
    except Exception:  # The file can hold anything, and what cannot be read is not ours.
        return False
