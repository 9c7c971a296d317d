"""A keno paytable laid out as a grid: picks down and hits across, or the other way round."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import Literal

from oddsdb.core.errors import OddsError
from oddsdb.equipment.drums import MAX_PICKS, parse_format, possible_catches
from oddsdb.intake.tables.headers import Role, is_total, words_of
from oddsdb.intake.tables.layout import Layout, Source, find_layout
from oddsdb.intake.tables.rows import Cell, Row
from oddsdb.intake.values.numbers import marks_shown, read_number, settle_marks
from oddsdb.paytables.captions import captions
from oddsdb.paytables.lines import MAX_BYTES, Line, Lines, read_lines
from oddsdb.paytables.options import Basis, Options
from oddsdb.paytables.prize_stake import prize_stake
from oddsdb.paytables.prizes import Prize, net_units, read_prize

MAX_ROWS = 5_000

Axis = Literal["picks", "hits"]
Note = Callable[[str], None]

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


@dataclass(frozen=True)
class _EndOfCounts(Role):
    """The first or last column of pays. With both as its roles, `find_layout` finds a grid's header."""

    end: int = 0

    def matches(self, header: Sequence[str]) -> list[int]:
        places = list(_counts_across(header))
        return [places[self.end]] if places else []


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
        return self.prize is not None and self.prize.number > (0 if self.prize.is_bare else -1)

    def picks_and_hits(self, rows_are: Axis) -> tuple[int, int]:
        return (self.down, self.across) if rows_are == "picks" else (self.across, self.down)

    def is_at_odds_with(self, rows_are: Axis) -> bool:
        picks, hits = self.picks_and_hits(rows_are)
        return not picks or (self.pays and hits > picks)


@dataclass(frozen=True)
class _Grid:
    layout: Layout
    titles: list[Row]
    body: list[Row]
    # The count that heads each column of pays.
    across: dict[int, int]
    # The column of the rows' counts. Any other before the pays names a paytable, such as a risk level.
    labels: int


def _find_grid(path: Source, options: Options) -> _Grid | None:
    ends = [_EndOfCounts("", "", (), end=end) for end in (0, -1)]
    layout = find_layout(path, ends, MAX_BYTES, options.sheet)
    if not (across := _counts_across(layout.header)):
        return None
    rows = list(islice(replace(layout, header_row=0).rows(), MAX_ROWS + 1))
    titles = [row for row in rows if row.number < layout.header_row]
    body = [row for row in rows if row.number > layout.header_row]
    corner = range(min(across))
    counted = [place for place in corner if any(_count(row.at(place)) is not None for row in body[:2])]
    # In a list of picks, hits and payouts, a row such as 3,2,5 also looks like a header.
    is_in_a_list = any(sum(cell != "" for cell in row.cells) > 2 for row in titles) and any(
        _count(layout.header[place]) is not None for place in corner
    )
    if not counted or is_in_a_list:
        return None
    if len(rows) > MAX_ROWS:
        raise OddsError(f"{layout} has more than the limit of {MAX_ROWS:,} rows for a keno grid.")
    named = [place for place in counted if _axes_named(layout.header[place])]
    body = list(layout.using([*corner, *across]).rows())
    return _Grid(layout, titles, body, across, (named or counted)[-1])


def _pay_rows(grid: _Grid, note: Note) -> Iterator[Row]:
    """Whatever is left out gets a note."""
    layout = grid.layout
    for place, heading in enumerate(layout.header):
        if place > min(grid.across) and place not in grid.across:
            is_aside = _SUMMARY.search(words_of(heading)) or is_total(heading)
            has_pays = any(re.match(r"\W*x?\d[\W\dx]*$", str(row.at(place))) for row in grid.body)
            if has_pays and not is_aside:
                raise OddsError(
                    f"{layout.place(layout.header_row)}: the heading {heading[:40]!r} is not one number of picks "
                    "or hits. Write it like 3, Pick 3 or Catch 3, or remove the column."
                )
            note(f"{layout}: the column {heading!r} is not part of the grid, and is left out.")
    for row in grid.body:
        label, filled = row.at(grid.labels), [cell for cell in row.cells if cell != ""]
        # A merged cell repeats its text.
        is_remark = len(set(filled)) == 1 and bool(re.search(r"[^\W\d]{3}|^\D+$", str(filled[0])))
        if tuple(map(str, row.cells)) == layout.header:
            note(f"{layout.place(row.number)} repeats the header, and is left out.")
        elif _count(label) is not None:
            _require_whole_cells(row, layout)
            yield row
        elif is_remark or is_total(filled[0]) or _SUMMARY.search(words_of(str(label or filled[0]))):
            note(f"{layout.place(row.number)} is not part of the grid, and is left out.")
        else:
            raise OddsError(
                f"{layout.place(row.number)}: {str(label)[:40]!r} is not one number of picks or hits. "
                "Write it like 3, Pick 3 or Catch 3."
            )


def _require_whole_cells(row: Row, layout: Layout) -> None:
    """An unquoted 1,000 falls into two cells, and pushes the rest of its row along."""
    is_split = layout.delimiter == "," and any(
        re.fullmatch(r"0\d\d(\.\d+)?", str(cell)) for cell in row.cells
    )
    if is_split or any(re.search(r"\d", str(cell)) for cell in row.cells[len(layout.header) :]):
        raise OddsError(
            f"{layout.place(row.number)} does not line up with the headings. Give each column a heading, and put "
            "quotes around a number that has a comma."
        )


def _squares(grid: _Grid, rows: list[Row], options: Options) -> Iterator[_Square]:
    layout = grid.layout
    shown = marks_shown(row.at(place) for row in rows for place in grid.across)
    mark = settle_marks({"pays": shown}, options.decimal_mark)["pays"]
    before = (place for place in range(min(grid.across)) if place != grid.labels)
    level = {place: "" for place in before if any(row.at(place) != "" for row in rows)}
    for row in rows:
        # A merged cell names a level in its first row only.
        level = {place: " ".join(str(row.at(place)).split()) or above for place, above in level.items()}
        if not all(level.values()):
            raise OddsError(
                f"{layout.place(row.number)} names no paytable, as later rows do. Fill in its name."
            )
        down = _count(row.at(grid.labels)) or 0
        for place, across in grid.across.items():
            cell, prize = row.at(place), None
            try:
                if not (isinstance(cell, str) and _NO_PAY.fullmatch(cell)):
                    prize = read_prize(cell, lambda number: read_number(number, mark, layout.delimiter))
            except OddsError as error:
                raise OddsError(f"{layout.place(row.number, place)}: {error}") from error
            yield _Square(row.number, place, tuple(level.values()), down, across, prize)


def _labelled_axis(labels: list[Cell]) -> Axis | None:
    """Hits come first, as `3 spots hit` counts hits."""
    named = {axis for label in labels for axis in _axes_named(label)}
    return next((axis for axis in _WORDS if axis in named), None)


def _row_axis(grid: _Grid, rows: list[Row], squares: list[_Square], note: Note) -> Axis:
    """What the rows count: by labels such as Pick 3, else by hits never exceeding picks, else by the corner."""
    layout = grid.layout
    down = _labelled_axis([row.at(grid.labels) for row in rows])
    across = _labelled_axis([layout.header[place] for place in grid.across])
    if down != across:
        return down or _OTHER[across or "hits"]
    corner = next(iter(_axes_named(layout.header[grid.labels])), None)
    misfits = {axis: sum(square.is_at_odds_with(axis) for square in squares) for axis in _OTHER}
    if misfits["picks"] != misfits["hits"]:
        best = min(misfits, key=misfits.__getitem__)
        if best != corner and not misfits[best]:
            note(f"{layout}: the rows are read as {best}, since hits cannot exceed picks.")
        return corner if corner and misfits[best] else best
    # With the same counts both ways and pays only where they are equal, both readings give the same bets.
    is_symmetric = not misfits["picks"] and {square.down for square in squares} == set(grid.across.values())
    if not corner and not is_symmetric:
        raise OddsError(
            f"{layout} is a keno grid whose rows could be picks or hits. Write picks or hits above the rows' "
            "numbers, or label them like Pick 3."
        )
    return corner or "picks"


def _caption(grid: _Grid) -> str:
    """The words of the titles and the corner."""
    corner = grid.layout.header[: min(grid.across)]
    return words_of(" ".join([*(str(cell) for row in grid.titles for cell in row.cells), *corner]))


def _basis(grid: _Grid, prizes: list[Prize], options: Options, note: Note) -> Basis | None:
    """None leaves it to the cells, or to a question."""
    says_to_one = re.search(r"\b(to (1|one)|net|profit)\b", _caption(grid))
    if options.pays or says_to_one or any(prize.basis == "to-one" for prize in prizes):
        return options.pays
    if any(prize.is_bare for prize in prizes):
        note(
            f"{grid.layout}: pays are read as for-one (the stake included), as keno cards state them. "
            "--pays decides it."
        )
    return "for-one"


def _grid_lines(grid: _Grid, options: Options, note: Note) -> Lines:
    layout, game = grid.layout, parse_format(options.keno)
    rows = list(_pay_rows(grid, note))
    squares = list(_squares(grid, rows, options))
    rows_are = _row_axis(grid, rows, squares, note)
    possible = []
    for square in squares:
        picks, hits = square.picks_and_hits(rows_are)
        if hits in possible_catches(game.balls, game.draws, picks):
            possible.append(square)
        elif square.pays:
            raise OddsError(
                f"{layout.place(square.row, square.column)}: {picks} picks cannot have {hits} hits with "
                f"--keno {game}. Empty the cell, or check the labels."
            )
    if not any(square.pays for square in possible):
        raise OddsError(f"{layout} is a keno grid with no pays. Fill them in.")
    prizes = {n: square.prize for n, square in enumerate(possible) if square.prize}
    basis = _basis(grid, list(prizes.values()), options, note)
    texts = [*captions(layout), *layout.header]
    stake = prize_stake(prizes.values(), options, str(layout), captions=texts)
    nets = net_units(
        prizes, basis, stake.amount, lambda n: layout.place(possible[n].row, possible[n].column), note
    )
    lines = []
    for n, square in enumerate(possible):
        picks, hits = square.picks_and_hits(rows_are)
        line = Line(square.row, square.level, "", picks=picks, hits=hits)
        lines.append(replace(line, net_units=nets[n]) if n in nets else line)
    levels = list(dict.fromkeys(line.bet for line in lines))
    return Lines(layout, sorted(lines, key=lambda line: (levels.index(line.bet), line.picks)), stake)


def read_keno(path: Source, options: Options, note: Note) -> Lines:
    """As `read_lines`. A file that is no list of picks, hits and payouts may be a grid."""
    notes: list[str] = []
    try:
        found = read_lines(path, options, notes.append)
    except OddsError:
        if not (grid := _find_grid(path, options)):
            raise
        return _grid_lines(grid, options, note)
    for text in notes:
        note(text)
    return found
