"""Reel strips in a table, one reel to a column: a row for each stop, or a row of counts for each symbol."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.cell_errors import is_error
from oddsdb.intake.tables.headers import Role, is_among, listed
from oddsdb.intake.tables.number_columns import ReadNumber, number_columns
from oddsdb.intake.tables.reader import only_one, open_tables
from oddsdb.intake.tables.rows import Row, RowKind, is_total
from oddsdb.intake.tables.table import InputTable
from oddsdb.intake.toml_file import named_path, plain_keys, read_toml
from oddsdb.intake.values.numbers import Cell
from oddsdb.runtime.progress import note
from oddsdb.slots.limits import MAX_STOPS, MAX_SYMBOLS, MAX_WEIGHT

_REEL_HEADING = re.compile(
    r"(?:.*[\s_-])?(?:reel|strip|walze|rodillo|rouleau)[\s_#.-]*(?P<number>\d{1,9})", re.IGNORECASE
)
_SHORT_HEADING = re.compile(r"r ?(?P<number>\d{1,9})", re.IGNORECASE)
_REELS = Role("reel", fits=_REEL_HEADING.fullmatch, count=2)
_SYMBOL_HEADINGS = listed("symbol, symbols, symbol name, name, icon, sym, symbole")
_LENGTHS = listed(
    "stops, total stops, total symbols, symbols, length, reel length, strip length, size, reel size"
)
# As pandas writes the whole numbers of a column that ends early.
_POINT_ZERO = re.compile(r"^(-?\d+)\.0$")
# What programs fill a shorter strip up with.
_PADDING = ("-1", "nan", "null", "na", "n/a")
# A lone cell at the end is the last stop of the longest reel, unless it reads like this.
_SENTENCE = re.compile(r"(\S+ ){3}|: ?[^\W\d]|^[#*] |^```|\w{3}\.$")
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
    return StripFile(named_path(name, folder), keys.get("sheet") and str(keys["sheet"]))


def files_of(slot_file: Path) -> list[Path]:
    """The strip files that a slot file names. A mistake in it is left for its reader to explain."""
    with suppress(OddsError):
        keys = plain_keys(read_toml(slot_file), str(slot_file))
        feature = keys.get("free_spins")
        tables = [keys, plain_keys(feature, "[free_spins]") if isinstance(feature, dict) else {}]
        return [found.path for table in tables if (found := named_file(table.get("reels"), slot_file.parent))]
    return []


def _counts_up(cells: list[str]) -> bool:
    """
    >>> _counts_up(["0", "1", "2"]), _counts_up(["R1", "R2"]), _counts_up(["1", "3"])
    (True, True, False)
    """
    numbers = [cell.lower().removeprefix("r") for cell in cells]
    return len(cells) > 1 and any(numbers == [str(n + first) for n in range(len(cells))] for first in (0, 1))


def _reel_numbers(cells: Sequence[Cell], pattern: re.Pattern[str] = _REEL_HEADING) -> dict[int, int]:
    """By their places, of the cells that are headings such as "Reel 1"."""
    headings = (pattern.fullmatch(str(cell)) for cell in cells)
    return {place: int(found["number"]) for place, found in enumerate(headings) if found}


def _body(table: InputTable) -> list[Row]:
    in_strips = {cell for row in table.rows() if len(row.filled) > 1 for cell in row.cells}

    def own_kind(row: Row) -> RowKind | None:
        words = [cell for cell in row.filled if re.search(r"[^\W\d]", str(cell))]
        has_stops = any(row.at(column) != "" for column in table.used or ())
        is_new_and_alone = len(row.filled) == 1 and row.filled[0] not in in_strips
        if not has_stops or (is_new_and_alone and _SENTENCE.search(row.text)):
            return None
        # Beside other symbols, Sum is one too.
        is_other = table.repeats_header(row) or (row.is_summary and len(words) == 1 < len(row.filled))
        return None if is_other else RowKind.DATA

    if not (rows := list(table.body(note, own_kind, max_rows=2 * MAX_STOPS))):
        raise OddsError(
            f"{table} has no strips below its header. Give each reel a column, and each stop a row."
        )
    return rows


def _strips(table: InputTable, rows: list[Row], columns: Sequence[int], is_numbered: bool) -> list[list[str]]:
    """A strip ends at its last symbol. Only stop numbers can show that an empty row is no stop."""
    present = {row.number for row in table.rows()}
    empty = [
        Row(n, ()) for n in range(rows[0].number, rows[-1].number) if n not in present and not is_numbered
    ]
    rows, strips = sorted([*rows, *empty], key=lambda row: row.number), []
    for column in columns:
        strip = [_POINT_ZERO.sub(r"\1", str(row.at(column))) for row in rows]
        while strip and not strip[-1]:
            strip.pop()
        if "" in strip:
            raise OddsError(
                f"{table.place(rows[strip.index('')].number, column)} has an empty cell inside a strip. "
                "Write a symbol there, or - for a blank."
            )
        strips.append(strip)
    return strips


def _without_padding(table: InputTable, strips: list[list[str]]) -> list[list[str]]:
    """What also stands inside a strip is a symbol."""
    for padding in _PADDING:
        cut = [[stop for stop in strip if stop.lower() != padding] for strip in strips]
        if cut != strips and all(strip[: len(kept)] == kept for strip, kept in zip(strips, cut, strict=True)):
            note(f"{table}: {padding} at the end of a strip is read as padding, and is no stop.")
            return cut
    return strips


def _without_headings(table: InputTable) -> list[list[str]]:
    """The first column may number the stops, and the first row the reels. Neither is guessed among numbered symbols."""
    width = max((len(row.cells) for row in table.rows()), default=0)
    table = replace(table, header=("",) * width).using(range(width))
    top, *rows = _body(table)
    if not rows:
        raise OddsError(f"{table} has no strips. Give each reel a column, and each stop a row.")
    columns = [n for n in range(width) if any(row.at(n) != "" for row in rows)]
    tops, strips = [str(top.at(n)) for n in columns], _strips(table, rows, columns, is_numbered=True)
    if len(top.filled) > sum(map(bool, tops)) or "" in tops[1:]:
        raise OddsError(f"{table.place(top.number)} does not have a cell above each strip. {_CURE}")
    is_headed = is_numbered = False
    if strips[1:] and _counts_up([tops[0], *strips[0]] if tops[0].isdecimal() else strips[0]):
        if len(strips[0]) < MAX_SYMBOLS and all(map(str.isdecimal, strips[1])):
            raise OddsError(f"{table}: the first column could be stop numbers or a reel. {_CURE}")
        is_headed, is_numbered = not tops[0].isdecimal(), True
        columns, strips, tops = columns[1:], strips[1:], tops[1:]
    if not is_headed and _counts_up(tops):
        if any(top in strip for top in tops for strip in strips):
            raise OddsError(f"{table}: the first row could be reel numbers or symbols. {_CURE}")
        is_headed = True
    return _strips(table, rows if is_headed else [top, *rows], columns, is_numbered)


def _require_stop_numbers(table: InputTable, rows: list[Row], column: int) -> None:
    """Anything else left of the reels may be weights, a reel, or the label of a row that is no stop."""
    first = 0 if re.fullmatch(r"[0.]+", str(rows[0].at(column))) else 1
    for number, row in enumerate(rows, first):
        cell = row.at(column)
        if cell != "" and not is_error(cell) and not re.fullmatch(rf"0*{number}(\.0?)?", str(cell)):
            raise OddsError(
                f"{table.place(row.number, column)} has {str(cell)[:40]!r}, not the stop number {number}. "
                f"Remove any row that is no stop, and any column that is no reel. If the rows count symbols, "
                'head the column "Symbol".'
            )


def _count(cell: Cell, read: ReadNumber) -> int:
    count = 0 if cell in ("", "-") else read(cell)
    if count != int(count) or not 0 <= count <= MAX_WEIGHT:
        raise OddsError(f"{str(cell)[:40]!r} is no count. Write how many stops of the reel show the symbol.")
    return int(count)


def _from_counts(table: InputTable, rows: list[Row], symbols: int, reels: Sequence[int]) -> list[list[str]]:
    if unnamed := [row.number for row in rows if row.at(symbols) == ""]:
        raise OddsError(
            f"{table.place(unnamed[0])} names no symbol. Name it, or if the row is a sum, write Total."
        )
    if lengths := [row.number for row in rows if is_among(str(row.at(symbols)), _LENGTHS)]:
        note(table.skipped_note(RowKind.SUMMARY, lengths, len(lengths)))
        rows = [row for row in rows if row.number not in lengths]
    strips = []
    for column in number_columns(table, rows, reels, None, note).values():
        counts = zip(rows, map(column.reader(_count), rows), strict=True)
        strips.append([f"{row.at(symbols)}:{count}" for row, count in counts if count])
    return strips


def _under_headings(table: InputTable, reels: dict[int, int], rows_shown: int) -> list[list[str]]:
    """No column is passed over but the stop numbers, so that no reel is lost or misplaced."""
    where, numbers = table.place(table.header_row), [str(number) for number in reels.values()]
    if not _counts_up(numbers):
        raise OddsError(
            f"{where}: the reels are numbered {', '.join(numbers[:20])}. Put them in order from 1, and give each "
            "set of reels its own file or sheet."
        )
    width = max(len(row.cells) for row in (Row(0, table.header), *table.rows()))
    table = replace(table, header=(*table.header, *[""] * (width - len(table.header)))).using(reels)
    rows, left = _body(table), range(min(reels))
    symbols = next((n for n in left if is_among(table.header[n], _SYMBOL_HEADINGS)), None)
    for column, heading in enumerate(table.header):
        if column in (*left, *reels) or (symbols is not None and is_total(heading)):
            continue
        if heading:
            raise OddsError(
                f"{where}: the column {heading[:40]!r} is no reel. Remove it. A weight goes in its stop's cell, "
                "like bar:4."
            )
        if filled := [row.number for row in rows if row.at(column) != ""]:
            raise OddsError(f"{table.place(filled[0], column)} has no heading. Remove it, or name its reel.")
    if symbols is None:
        for column in left:
            _require_stop_numbers(table, rows, column)
        is_numbered = any(all(row.at(n) != "" for row in rows) for n in left)
        return _strips(table, rows, list(reels), is_numbered)
    if rows_shown > 1:
        raise OddsError(
            f"{table} counts each reel's symbols, and a window of {rows_shown} rows also needs their order. "
            "List the strips, with a row for each stop."
        )
    return _from_counts(table, rows, symbols, list(reels))


def read_strips(file: StripFile, rows_shown: int = 1) -> list[list[str]]:
    """The stops of each reel, from the top down. Where one row shows, their order does not matter."""
    tables = open_tables(file.path, [_REELS], file.sheet, lambda row: len(row.filled) > 1)
    # A sheet with one line of notes is no rival.
    tables = [table for table in tables if sum(len(row.filled) > 1 for row in table.first_rows) > 1] or tables
    table = only_one(tables, f'reels = {{ file = "{file.path.name}", sheet = "{tables[0].sheet}" }}')
    first_column = [row.at(0) for row in table.first_rows]
    if len(_reel_numbers(first_column)) > 1 and len(_reel_numbers(table.header)) < 2:
        table = table.turned()
    if len(reels := _reel_numbers(table.header)) < 2:
        rows = [row for row in table.first_rows if row.cells]
        # A title that is one of the symbols is the first stop of its reel.
        symbols = {cell for row in rows if len(row.filled) > 1 for cell in row.filled}
        if not (rows := [row for row in rows if row.filled[0] in symbols or not symbols]):
            raise OddsError(f"{table} has no strips. Give each reel a column, and each stop a row.")
        top, below = rows[0], {cell for row in rows[1:] for cell in row.cells}
        reels = _reel_numbers(top.cells, _SHORT_HEADING)
        if len(reels) < 2 or below & set(top.filled):
            return _without_padding(table, _without_headings(replace(table, header_row=top.number - 1)))
        table = table.headed_by(top)
    return _without_padding(table, _under_headings(table, reels, rows_shown))


def strips_of(reels: Any, folder: Path, rows_shown: int = 1) -> Any:
    """The value of the key `reels`, or the strips in the file that it names."""
    return read_strips(file, rows_shown) if (file := named_file(reels, folder)) else reels


def starter_for(path: Path) -> str:
    """What to say to somebody who prices the strips alone."""
    strips = read_strips(StripFile(path))
    symbols = sorted({stop.lower().partition(":")[0] for strip in strips for stop in strip})[:MAX_SYMBOLS]
    pays = "\n".join(
        f'"{symbol}" = {{ {len(strips)} = 10 }}' for symbol in symbols if re.fullmatch(r"[\w ]+", symbol)
    )
    # Counts, and strips of weighted stops, usually show one row.
    is_weighted = all(":" in stop for strip in strips for stop in strip)
    window = "rows = 1" if is_weighted else f'rows = 3\nlines = ["{" ".join("2" * len(strips))}"]'
    return (
        f"{path} looks like a slot's reel strips, which say nothing of what pays. Save this beside it as "
        f"{path.stem}.toml, put in your own lines and pays, and price that file. "
        "A wild belongs under [wilds], and a scatter under [scatters].\n\n"
        f'reels = "{path.name}"\n{window}\n'
        f'pays_per = "line bet"\n\n[pays]\n{pays}'
    )
