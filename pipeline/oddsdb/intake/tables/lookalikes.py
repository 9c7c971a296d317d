"""Says what a refused file looks like, and what to do with a file of that kind."""

import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import words_of
from oddsdb.intake.text import marked_encoding

if TYPE_CHECKING:
    from oddsdb.intake.tables.layout import Layout

Texts = Sequence[Sequence[str]]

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
_USUAL_COLUMNS = {
    "paytable": "outcome, probability and multiplier",
    "log": "stake and payout",
    "mix": "bet_id, rounds and stake",
}
_STAKE = re.compile(r"\b(stakes?|wagered|bet (amount|size)|einsatz|nonce|timestamp|played at)\b")
_CHANCE = re.compile(
    r"\b(prob(ability)?|chance|weights?|ways|combinations|frequency|wahrscheinlichkeit|gewicht)\b"
)
_NUMBER = re.compile(r"[-+$€£x]? ?\d[\d.,/ ]*(e-?\d+)? ?[%x€]?|1 in [\d.,]+", re.IGNORECASE)
_COUNT = re.compile(r"(?:[^\W\d]+ ?)?(\d{1,9})(?:[ -]?[^\W\d]+)?")
REEL_STRIPS = "a slot's reel strips"


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def refuse_other_format(path: Path) -> None:
    """Refuses an archive, a PDF or another binary file that is no workbook."""
    start = _start(path)
    for pattern, what in _BY_START.items():
        if re.match(pattern, start, re.DOTALL):
            raise OddsError(f"{path} looks like {what}")
    if start.startswith(b"PK"):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            if "word/document.xml" in names:
                raise OddsError(f"{path} looks like a Word document. Copy its table into a spreadsheet.")
            if not any(name == "content.xml" or name.lower().startswith(("xl/", "xl\\")) for name in names):
                raise OddsError(f"{path} looks like a zip archive. {_UNPACK}")


def refuse_other_text(path: Path) -> None:
    """Refuses JSON, HTML and XML. A table's title may look like these, so look for a table first."""
    start = _start(path)
    text = start.decode(marked_encoding(start) or "utf-8", errors="replace").strip()
    for pattern, what in _BY_TEXT.items():
        if re.match(pattern, text, re.DOTALL | re.IGNORECASE):
            raise OddsError(f"{path} looks like {what}")


def _counts_on(cells: Sequence[str]) -> bool:
    """As 0, 1, 2 or `Pick 3`, `Pick 2` do."""
    found = [_COUNT.fullmatch(cell) for cell in cells]
    numbers = [int(count[1]) for count in found if count]
    return len(numbers) == len(found) and {b - a for a, b in pairwise(numbers)} in ({1}, {-1})


def _is_lookup_table(rows: Texts) -> bool:
    is_whole = all(len(row) == 3 and all(map(str.isdecimal, row)) for row in rows)
    return is_whole and _counts_on([row[0] for row in rows])


def _is_keno_grid(header: Sequence[str], rows: Texts) -> bool:
    return (
        not _NUMBER.fullmatch(header[0]) and _counts_on(header[1:]) and _counts_on([row[0] for row in rows])
    )


def _is_reel_strips(header: Sequence[str], rows: Texts) -> bool:
    """Columns named as reels, or a few symbols that recur in every column."""
    if sum(bool(re.fullmatch(r"(reel|walze|strip|r) ?\d+", words_of(heading))) for heading in header) > 1:
        return True
    reels = [{row[n] for row in rows if n < len(row)} - {""} for n in range(len(header))]
    symbols = [reel for reel in reels if not all(map(_NUMBER.fullmatch, reel))]
    return len(symbols) >= max(3, len(reels) - 1) and all(left & right for left, right in pairwise(symbols))


def _has_no_header(header: Sequence[str], rows: Texts) -> bool:
    """The first row has numbers in just the columns in which the second, if any, has."""
    first, second = (
        [n for n, cell in enumerate(row) if _NUMBER.fullmatch(cell)]
        for row in (header, rows[0] if rows else header)
    )
    return bool(first) and first == second


def looks_like(layout: "Layout", wanted: Literal["paytable", "log", "mix"]) -> OddsError | None:
    """The refusal for a table that lacks the wanted columns because it is something else, if that shows."""
    header, rows = layout.header, []
    with suppress(OddsError):
        rows = [[str(cell) for cell in row.cells] for row in islice(layout.rows(), 30)]
    words = " , ".join(map(words_of, header))
    has_stake, has_chance = _STAKE.search(words), _CHANCE.search(words)
    price = "oddsdb price, not audit," if wanted == "log" else "oddsdb price"
    if rows and _is_lookup_table([header, *rows]):
        what = (
            f"a lookup table of id, weight and payout in hundredths. Give it to {price} with --lookup-table."
        )
    elif rows and _is_reel_strips(header, rows):
        what = (
            f"{REEL_STRIPS}. Name the file as `reels` in a slot's TOML file, and give that to oddsdb price."
        )
    elif rows and _is_keno_grid(header, rows):
        what = f"a keno grid of picks and hits. Give it to {price} with its format, such as --keno 20/80."
    elif _has_no_header(header, rows):
        what = f"a table without a header. Add a first row that names the columns, such as {_USUAL_COLUMNS[wanted]}."
    elif wanted == "paytable" and has_stake and not has_chance:
        what = "a log of played rounds, not a paytable. Give it to oddsdb audit."
    elif wanted == "log" and has_chance and not has_stake:
        what = "a paytable, not a log of played rounds. Give it to oddsdb price."
    elif wanted == "mix" and has_chance and not has_stake:
        what = "a paytable, not a mix of bets. Give it to oddsdb price, or name it in a mix's bet_id column."
    else:
        return None
    return OddsError(f"{layout} looks like {what}")
