"""A keno paytable: a list of picks, hits and payouts, a table for each number of picks, or a grid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Literal

from oddsdb.core.bets import Outcome
from oddsdb.core.errors import OddsError
from oddsdb.equipment.drums import MAX_PICKS, Format, catch_chances, parse_format, possible_catches
from oddsdb.intake.tables.headers import Role, is_among, words_of
from oddsdb.intake.tables.number_columns import ReadNumber, number_columns
from oddsdb.intake.tables.reader import only_one, open_table, open_tables
from oddsdb.intake.tables.rows import Row, RowKind, is_total, name_in
from oddsdb.intake.tables.sources import Source, as_file
from oddsdb.intake.tables.table import InputTable, TakeNote
from oddsdb.intake.values.numbers import Cell, plain_text, readings
from oddsdb.intake.values.typed import without_x
from oddsdb.paytables.columns import BETS, has_payouts, roles
from oddsdb.paytables.lines import Line, Lines, Paid, grid_nets, read_lines
from oddsdb.paytables.options import Options
from oddsdb.paytables.outcome_rows import filled_down
from oddsdb.paytables.prizes import Prize, read_prize

MAX_ROWS = 5_000

Axis = Literal["picks", "hits"]

_WORDS: dict[Axis, str] = {
    "hits": "h|hits?|catch(?:es)?|caught|match(?:es|ed)?|correct|right|treffer|richtige?",
    "picks": "p|picks?|picked|spots?|marked|played|selected|selections?|tipps?|getippt|typ",
}
# These say nothing of the axis: "3 numbers matched", "3 numbers picked".
_FILLERS = "x|of|numbers?|balls?|game|keno|zahl(?:en)?"
_LABEL_WORD = re.compile("|".join([*_WORDS.values(), _FILLERS]))
_NO_PAY = re.compile(r"[-‐‑‒–—―−]*|n/?a", re.IGNORECASE)  # noqa: RUF001
_SUMMARY = re.compile(r"\b(rtp|returns?|payback|edge|hold|odds|auszahlungsquote)\b")
_OTHER: dict[Axis, Axis] = {"picks": "hits", "hits": "picks"}
# "Pick 4" or "4-spot", but not "pick 1 to 10".
_PICKS_IN_TITLE = re.compile(r"\b(?:pick|spots?|typ)[ _-]?(\d\d?)\b|\b(\d\d?)[ _-]?(?:spots?|picks?)\b")
_SENTENCE = re.compile(r"\s.*\s.*[.!]\W*$|(\S+\s+){8}")
_RANGE = re.compile(r"\d ?(?:-|to|or|and|bis|,) ?\d|up to")


def _count(cell: Cell) -> int | None:
    """The number of picks or hits that a label stands for.

    >>> [_count(label) for label in ("3", "Pick 3", "3-spot", "Catch 0", "3.5", "5+", "Bet 5")]
    [3, 3, 3, 0, None, None, None]
    """
    found = re.fullmatch(r"([^\d+<>≤≥$€£]*)(?<![.,])(\d{1,2})(?:\.0+)?([^\d+<>≤≥$€£%]*)", str(cell))
    if not found or found[1] == "-" or int(found[2]) > MAX_PICKS:
        return None
    words = words_of(f"{found[1]} {found[3]}").split()
    return int(found[2]) if all(map(_LABEL_WORD.fullmatch, words)) else None


def _axes_named(cell: Cell) -> list[Axis]:
    """In the order written."""
    words = re.findall(r"[a-z]+", words_of(str(cell)))
    return [axis for word in words for axis, pattern in _WORDS.items() if re.fullmatch(pattern, word)]


def _counts_across(header: Sequence[Cell]) -> dict[int, int]:
    """By column, if this is a grid's header: after the corner, two or more counts in rising or falling order."""
    corner = next((place for place, cell in enumerate(header) if place and _count(cell) is not None), 0)
    counts = {
        n: count for n, cell in enumerate(header) if n >= corner > 0 and (count := _count(cell)) is not None
    }
    directions = {(after > before) - (after < before) for before, after in pairwise(counts.values())}
    return counts if directions in ({1}, {-1}) else {}


class _Counts(Role):
    """A grid's columns of pays, which only their headings together show."""

    def matches(self, header: Sequence[str]) -> list[int]:
        return list(_counts_across(header))


@dataclass(frozen=True)
class _Square:
    """One cell of the grid, with the counts of its row and its column. No `prize` is no pay."""

    row: int
    column: int
    level: tuple[str, ...]
    down: int
    across: int
    prize: Prize | None

    @property
    def pays(self) -> bool:
        return self.prize is not None and self.prize.pays

    def picks_and_hits(self, rows_are: Axis) -> tuple[int, int]:
        return (self.down, self.across) if rows_are == "picks" else (self.across, self.down)

    def is_at_odds_with(self, rows_are: Axis) -> bool:
        picks, hits = self.picks_and_hits(rows_are)
        return not picks or (self.pays and hits > picks)


@dataclass(frozen=True)
class _Grid:
    table: InputTable
    # The count that heads each column of pays.
    across: dict[int, int]
    # The column of the rows' counts. Any other before the pays names a paytable, such as a risk level.
    labels: int


def _as_grid(table: InputTable, options: Options) -> _Grid | None:
    if not (across := _counts_across(table.header)):
        return None
    corner = range(min(across))
    first_rows = [row for row in table.sample() if not row.is_lone_text][:2]
    counted = [place for place in corner if any(_count(row.at(place)) is not None for row in first_rows)]
    # In a list of picks, hits and payouts, a row such as 3,2,5 also looks like a header.
    is_in_a_list = any(len(row.filled) > 2 for row in table.titles) and any(
        _count(table.header[place]) is not None for place in corner
    )
    if not counted or is_in_a_list:
        return None
    named = [place for place in counted if _axes_named(table.header[place])]
    return _Grid(table.using([*corner, *across], skipped=options.skip_rows), across, (named or counted)[-1])


def _pay_rows(grid: _Grid, note: TakeNote) -> list[Row]:
    table = grid.table

    def own_kind(row: Row) -> RowKind | None:
        if _count(label := row.at(grid.labels)) is not None:
            return RowKind.DATA
        if _SUMMARY.search(words_of(str(label or row.filled[0]))):
            return RowKind.SUMMARY
        is_remark = len(row.filled) == 1 and (row.is_lone_text or not re.search(r"\d", str(label)))
        return RowKind.REMARK if is_remark else None

    rows = list(table.body(note, own_kind, max_rows=MAX_ROWS, has_margin=True))
    for row in rows:
        if _count(label := row.at(grid.labels)) is None:
            raise OddsError(
                f"{table.place(row.number)}: {str(label)[:40]!r} is not one number of picks or hits. "
                "Write it like 3, Pick 3 or Catch 3."
            )
        # An unquoted 1,000 falls into two cells, and pushes the rest of its row along.
        is_split = table.delimiter == "," and any(
            re.fullmatch(r"0\d\d(\.\d+)?", str(cell)) for cell in row.cells
        )
        if is_split or any(re.search(r"\d", str(cell)) for cell in row.cells[len(table.header) :]):
            raise OddsError(
                f"{table.place(row.number)} does not line up with the headings. Give each column a heading, and put "
                "quotes around a number that has a comma."
            )
    for place, heading in enumerate(table.header):
        if place == grid.labels or place in grid.across:
            continue
        # Numbers can name a paytable only where the headings show that they are no pays or counts.
        is_level = place < grid.labels and (_axes_named(table.header[grid.labels]) or is_among(heading, BETS))
        is_aside = _SUMMARY.search(words_of(heading)) or is_total(heading)
        if not (is_level or is_aside) and any(readings(without_x(str(row.at(place)))) for row in rows):
            raise OddsError(
                f"{table.place(table.header_row)}: the heading {heading[:40]!r} is not one number of picks or hits. "
                "Write it like 3, Pick 3 or Catch 3, or remove the column. Head the rows' numbers picks or hits."
            )
        if place > min(grid.across):
            note(f"{table}: the column {heading!r} is not part of the grid, and is left out.")
    return rows


def _pay(cell: Cell, read: ReadNumber) -> Prize | None:
    return None if isinstance(cell, str) and _NO_PAY.fullmatch(cell) else read_prize(cell, read)


def _squares(grid: _Grid, rows: list[Row], options: Options, note: TakeNote) -> list[_Square]:
    columns = number_columns(grid.table, rows, grid.across, options.decimal_mark, note)
    read = {place: column.reader(_pay) for place, column in columns.items()}
    levels = [n for n in range(min(grid.across)) if n != grid.labels and any(row.at(n) != "" for row in rows)]
    squares = []
    for row in filled_down(grid.table, rows, levels, note):
        level, down = tuple(name_in(row.at(n)) for n in levels), _count(row.at(grid.labels)) or 0
        squares += [_Square(row.number, n, level, down, grid.across[n], read[n](row)) for n in grid.across]
    return squares


def _labelled_axis(labels: list[Cell]) -> Axis | None:
    """Hits come first, as `3 spots hit` counts hits."""
    named = {axis for label in labels for axis in _axes_named(label)}
    return next((axis for axis in _WORDS if axis in named), None)


def _row_axis(grid: _Grid, rows: list[Row], squares: list[_Square], note: TakeNote) -> Axis:
    """What the rows count: by labels such as Pick 3, else by hits never exceeding picks, else by the corner."""
    table = grid.table
    down = _labelled_axis([row.at(grid.labels) for row in rows])
    across = _labelled_axis([table.header[place] for place in grid.across])
    if down != across:
        return down or _OTHER[across or "hits"]
    corner = next(iter(_axes_named(table.header[grid.labels])), None)
    misfits = {axis: sum(square.is_at_odds_with(axis) for square in squares) for axis in _OTHER}
    if misfits["picks"] != misfits["hits"]:
        best = min(misfits, key=misfits.__getitem__)
        if best != corner and not misfits[best]:
            note(f"{table}: the rows are read as {best}, since hits cannot exceed picks.")
        return corner if corner and misfits[best] else best
    # With the same counts both ways and pays only where they are equal, both readings give the same bets.
    is_symmetric = not misfits["picks"] and {square.down for square in squares} == set(grid.across.values())
    if not corner and not is_symmetric:
        raise OddsError(
            f"{table} is a keno grid whose rows could be picks or hits. Write picks or hits above the rows' "
            "numbers, or label them like Pick 3."
        )
    return corner or "picks"


def _grid_lines(grid: _Grid, options: Options, note: TakeNote) -> Lines:
    table, game = grid.table, parse_format(options.keno)
    rows = _pay_rows(grid, note)
    squares = _squares(grid, rows, options, note)
    rows_are = _row_axis(grid, rows, squares, note)
    possible = []
    for square in squares:
        picks, hits = square.picks_and_hits(rows_are)
        if hits in possible_catches(game.balls, game.draws, picks):
            possible.append(square)
        elif square.pays:
            raise OddsError(
                f"{table.place(square.row, square.column)}: {picks} picks cannot have {hits} hits with "
                f"--keno {game}. Empty the cell, or check the labels."
            )
    if not any(square.pays for square in possible):
        raise OddsError(f"{table} is a keno grid with no pays. Fill them in.")
    prizes = {(square.row, square.column): square.prize for square in possible if square.prize}
    nets, stake = grid_nets(table, prizes, options, note)
    lines = []
    for square in possible:
        picks, hits = square.picks_and_hits(rows_are)
        net = nets.get((square.row, square.column), Fraction(-1))
        share = square.prize.jackpot_share if square.prize else None
        lines.append(
            Line(square.row, square.level, "", picks=picks, hits=hits, net_units=net, jackpot_share=share)
        )
    levels = list(dict.fromkeys(line.bet for line in lines))
    return Lines(table, sorted(lines, key=lambda line: (levels.index(line.bet), line.picks)), stake)


def _picks_in_title(table: InputTable) -> int | None:
    """By the nearest title that names any, or else the worksheet's name. A sentence may speak of another table."""
    titles = (row.text for row in table.titles if row.text.startswith("#") or not _SENTENCE.search(row.text))
    for title in map(plain_text, [*titles, table.sheet or ""]):
        if found := {int(first or second) for first, second in _PICKS_IN_TITLE.findall(title)}:
            return found.pop() if len(found) == 1 and not _RANGE.search(title) else None
    return None


def _titled_lines(tables: Sequence[InputTable], options: Options, note: TakeNote) -> Lines | None:
    """A table of hits and payouts for each number of picks, which its title names. None if no title does."""
    parts = [(_picks_in_title(part), part) for table in tables for part in table.sections()]
    if not any(picks for picks, _ in parts):
        return None
    read: dict[int, Lines] = {}
    for picks, part in parts:
        if not picks or picks in read:
            raise OddsError(
                f"{part.place(part.header_row)}: this table needs a title of its own, such as Pick 3. If the file "
                "holds several paytables, give each its own file."
            )
        read[picks] = read_lines(part, options, note, picks)
    first = next(iter(read.values()))
    return first._replace(lines=[line for found in read.values() for line in found.lines])


def read_keno(source: Source, options: Options, note: TakeNote) -> Lines:
    file, wanted = as_file(source), roles(options)
    tables = open_tables(file, wanted, options.sheet)
    picks, hits = (next(role for role in wanted if role.name == name) for name in ("picks", "hits"))
    if lists := [table for table in tables if hits.matches(table.header) and has_payouts(table, options)]:
        has_picks = picks.given or any(picks.matches(table.header) for table in lists)
        titled = None if has_picks else _titled_lines(lists, options, note)
        return titled or read_lines(only_one(lists), options, note)
    # Only its header shows a grid, and it is never turned, since its corner names the rows as they stand.
    table = open_table(file, [_Counts("pays", count=2)], options.sheet, is_data=lambda _: False)
    if grid := _as_grid(table, options):
        return _grid_lines(grid, options, note)
    return read_lines(only_one(tables), options, note)


def keno_outcomes(lines: list[Line], game: Format) -> Paid:
    picks, most = lines[0].picks, min(game.balls, MAX_PICKS)
    if not 1 <= picks <= most:
        raise OddsError(f"Row {lines[0].row} has {picks} picks. They must be from 1 to {most}.")
    chances, paid = catch_chances(game.balls, game.draws, picks), dict[int, Line]()
    for line in lines:
        if line.hits not in chances:
            raise OddsError(f"Row {line.row}: {picks} picks cannot have {line.hits} hits with --keno {game}.")
        if (first := paid.setdefault(line.hits, line)) is not line:
            raise OddsError(
                f"Rows {first.row} and {line.row} both pay {line.hits} hits. If the file holds several "
                "paytables, split it with --bet-column."
            )
    by_hits = {hits: paid.get(hits, Line(0, (), "")) for hits in chances}
    return [(Outcome(f"catch_{hits}", chances[hits], line.net_units), line) for hits, line in by_hits.items()]
