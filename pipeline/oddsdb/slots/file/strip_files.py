"""Reel strips in a CSV file or a worksheet, one reel to a column."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from oddsdb.core.errors import OddsError, unknown
from oddsdb.intake.tables.cell_errors import is_error
from oddsdb.intake.tables.layout import DELIMITERS, MAX_TITLE_ROWS
from oddsdb.intake.tables.lookalikes import REEL_STRIPS
from oddsdb.intake.tables.rows import Row, encoding_of, kind_of, text_rows
from oddsdb.intake.tables.workbooks import worksheets
from oddsdb.intake.toml_file import plain_keys, read_toml
from oddsdb.runtime.paths import user_path
from oddsdb.slots.limits import MAX_STOPS, MAX_SYMBOLS

_MAX_BYTES = 2**24
_MOST_ROWS = MAX_TITLE_ROWS + MAX_STOPS + 2
_REEL_HEADING = re.compile(
    r"(?:.*[\s_-])?(?:reel|strip|walze|rodillo|rouleau)[\s_#.-]*(?P<number>\d{1,9})", re.IGNORECASE
)
# As pandas writes the whole numbers of a column that ends early.
_POINT_ZERO = re.compile(r"^(\d+)\.0$")
_CURE = 'Head the columns "Reel 1", "Reel 2" and so on.'


@dataclass(frozen=True)
class StripFile:
    path: Path
    sheet: str | None = None


def named_file(value: Any, folder: Path) -> StripFile | None:
    """The file that a key `reels` names, as `"base.csv"` or `{ file = "strips.xlsx", sheet = "Base" }`."""
    if not isinstance(value, str | dict):
        return None
    keys = plain_keys(value, "reels") if isinstance(value, dict) else {"file": value}
    name = str(keys.get("file", "")).strip()
    if keys.keys() - {"file", "sheet"} or not Path(name).suffix:
        raise OddsError(
            'reels must list one strip for each reel, like ["A B C", "B C A", "C A B"], or name a file, like '
            '"base.csv" or { file = "strips.xlsx", sheet = "Base" }.'
        )
    return StripFile(folder / user_path(name.replace("\\", "/")), keys.get("sheet") and str(keys["sheet"]))


def files_of(slot_file: Path) -> list[Path]:
    """The strip files that a slot file names. A mistake in it is left for its reader to explain."""
    with suppress(OddsError):
        keys = plain_keys(read_toml(slot_file), str(slot_file))
        feature = keys.get("free_spins")
        tables = [keys, plain_keys(feature, "[free_spins]") if isinstance(feature, dict) else {}]
        return [found.path for table in tables if (found := named_file(table.get("reels"), slot_file.parent))]
    return []


def _rows(file: StripFile) -> list[Row]:
    if kind_of(file.path, _MAX_BYTES) == "workbook":
        sheets = worksheets(file.path)
        names = [name for name in sheets if file.sheet is None or name.casefold() == file.sheet.casefold()]
        if not names:
            raise OddsError(f"{file.path}: {unknown('sheet', str(file.sheet), sheets)}")
        filled = [rows for name in names if (rows := list(islice(sheets[name].rows(), _MOST_ROWS)))]
        if len(filled) > 1:
            raise OddsError(
                f"{file.path} has several sheets. Name one: "
                f'reels = {{ file = "{file.path.name}", sheet = "{names[0]}" }}.'
            )
        return filled[0] if filled else []
    readings: list[list[Row]] = [[]]
    for delimiter in DELIMITERS:
        # Under the wrong delimiter a quote may never close.
        with suppress(OddsError):
            readings.append(list(islice(text_rows(file.path, encoding_of(file.path), delimiter), _MOST_ROWS)))
    rows = max(readings, key=lambda rows: sum(len(row.cells) for row in rows))
    # A first line such as "sep=;" tells Excel the delimiter.
    return rows[1:] if rows and str(rows[0].at(0)).lower() == "sep=" else rows


def _strip(rows: list[Row], column: int, path: Path) -> list[str]:
    """A strip ends at its last symbol."""
    last = max((row.number for row in rows if row.at(column) != ""), default=0)
    for row in rows:
        if row.number <= last and ((cell := row.at(column)) == "" or is_error(cell)):
            raise OddsError(
                f"{path}, row {row.number}, column {column + 1} has {cell or 'an empty cell'} inside a strip. "
                "Write a symbol there, or - for a blank."
            )
    return [_POINT_ZERO.sub(r"\1", str(row.at(column))) for row in rows if row.number <= last]


def _counts_up(cells: list[str]) -> bool:
    """
    >>> _counts_up(["0", "1", "2"]), _counts_up(["R1", "R2"]), _counts_up(["1", "3"])
    (True, True, False)
    """
    numbers = [cell.lower().removeprefix("r") for cell in cells]
    return len(cells) > 1 and any(numbers == [str(n + first) for n in range(len(cells))] for first in (0, 1))


def _without_headings(rows: list[Row], path: Path) -> list[list[str]]:
    """The first column may number the stops, and the first row the reels. Neither is guessed among numbered symbols."""
    columns = range(max((len(row.cells) for row in rows), default=0))
    strips = [strip for column in columns if (strip := _strip(rows[1:], column, path))]
    tops = [str(rows[0].at(column)) for column in columns if any(row.at(column) != "" for row in rows[1:])]
    if sum(cell != "" for cell in rows[0].cells) > sum(top != "" for top in tops):
        raise OddsError(f"{path}, row {rows[0].number} has a cell with no strip below it. {_CURE}")
    if "" in tops[1:]:
        raise OddsError(
            f"{path}, row {rows[0].number} has an empty cell above a strip. Remove any title. {_CURE}"
        )
    is_headed = False
    if strips[1:] and _counts_up(strips[0] if not tops[0].isdecimal() else [tops[0], *strips[0]]):
        if len(strips[0]) < MAX_SYMBOLS and all(map(str.isdecimal, strips[1])):
            raise OddsError(f"{path}: the first column could be stop numbers or a reel. {_CURE}")
        is_headed, strips, tops = not tops[0].isdecimal(), strips[1:], tops[1:]
    if not is_headed and _counts_up(tops):
        if any(top in strip for top in tops for strip in strips):
            raise OddsError(f"{path}: the first row could be reel numbers or symbols. {_CURE}")
        is_headed = True
    return strips if is_headed else [[top, *strip] for top, strip in zip(tops, strips, strict=True)]


def _reel_numbers(cells: Sequence[object]) -> dict[int, int]:
    """By their places, of the cells that are headings such as "Reel 1"."""
    headings = (_REEL_HEADING.fullmatch(str(cell)) for cell in cells)
    return {place: int(found["number"]) for place, found in enumerate(headings) if found}


def _require_stop_numbers(rows: list[Row], column: int, path: Path) -> None:
    """Anything else left of the reels may be weights, a reel, or the label of a row that is no stop."""
    numbered = [
        (place, row)
        for place, row in enumerate(rows)
        if row.at(column) != "" and not is_error(row.at(column))
    ]
    first = 0 if re.fullmatch(r"[0.]+", str(rows[0].at(column))) else 1
    for place, row in numbered:
        if not re.fullmatch(rf"0*{first + place}(\.0?)?", str(row.at(column))):
            raise OddsError(
                f"{path}, row {row.number}, column {column + 1} has {str(row.at(column))[:40]!r}, not the stop "
                f"number {first + place}. Remove any row that is no stop, and any column that is no reel. {_CURE}"
            )


def _under_headings(heading: Row, rows: list[Row], path: Path) -> list[list[str]]:
    """No column is passed over but the stop numbers, so that no reel is lost or misplaced."""
    reels, where = _reel_numbers(heading.cells), f"{path}, row {heading.number}"
    numbers = [str(number) for number in reels.values()]
    if not _counts_up(numbers):
        raise OddsError(
            f"{where}: the reels are numbered {', '.join(numbers[:20])}. Put them in order from 1, and give each "
            "set of reels its own file or sheet."
        )
    if not (filled := [row for row in rows if row.cells]):
        raise OddsError(f"{where} has no strips below it. Give each stop a row.")
    # Only stop numbers can show that an empty row is no stop.
    is_numbered = 0 not in reels and all(row.at(0) != "" for row in filled)
    rows = filled if is_numbered else rows[rows.index(filled[0]) :]
    for column in range(max(len(row.cells) for row in (heading, *rows))):
        if column < min(reels):
            _require_stop_numbers(rows, column, path)
        elif column not in reels and heading.at(column) != "":
            raise OddsError(
                f"{where}: the column {str(heading.at(column))[:40]!r} is no reel. Remove it. "
                "A weight goes in its stop's cell, like bar:4."
            )
        elif column not in reels and any(row.at(column) != "" for row in rows):
            raise OddsError(f"{where}: column {column + 1} has no heading. Remove it, or name its reel.")
    return [_strip(rows, column, path) for column in reels]


def read_strips(file: StripFile) -> list[list[str]]:
    """The stops of each reel, from the top down."""
    rows = _rows(file)
    for place, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if len(_reel_numbers(row.cells)) > 1:
            return _under_headings(row, rows[place + 1 :], file.path)
    if len(_reel_numbers([row.at(0) for row in rows])) > 1:
        raise OddsError(f"{file.path} has a row for each reel. Transpose it, so that each reel is a column.")
    if not (rows := rows[next((n for n, row in enumerate(rows) if row.cells), len(rows)) :])[1:]:
        raise OddsError(f"{file.path} has no strips. Give each reel a column, and each stop a row.")
    return _without_headings(rows, file.path)


def starter_for(path: Path) -> str:
    """What to say to somebody who prices the strips alone."""
    strips = read_strips(StripFile(path))
    symbols = sorted({stop.lower().partition(":")[0] for strip in strips for stop in strip})[:MAX_SYMBOLS]
    pays = "\n".join(
        f'"{symbol}" = {{ {len(strips)} = 10 }}' for symbol in symbols if re.fullmatch(r"[\w ]+", symbol)
    )
    return (
        f"{path} looks like {REEL_STRIPS}, which say nothing of what pays. Save this beside it as "
        f"{path.stem}.toml, put in your own lines and pays, and price that file. "
        "A wild belongs under [wilds], and a scatter under [scatters].\n\n"
        f'reels = "{path.name}"\nrows = 3\nlines = ["{" ".join("2" * len(strips))}"]\n'
        f'pays_per = "line bet"\n\n[pays]\n{pays}'
    )
