"""Reads a mix: a table with a row for many rounds of one bet."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from pathlib import Path

import duckdb

from oddsdb.auditing.log.columns import Group
from oddsdb.auditing.log.rounds import listed_rows
from oddsdb.auditing.log.stake_and_payout import LARGEST, MISSING, SMALLEST
from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import is_total, words_of
from oddsdb.intake.tables.heading_units import heading_scale
from oddsdb.intake.tables.json_logs import is_json, json_layout
from oddsdb.intake.tables.layout import Layout, Source, find_layout
from oddsdb.intake.tables.rows import Cell, Row, kind_of
from oddsdb.intake.tables.sources import NamedLayout, file_source
from oddsdb.intake.tables.streams import text_of
from oddsdb.intake.values.dates import Order, day_sql, orders_possible, period_of, read_day
from oddsdb.intake.values.numbers import Mark, fraction_of, marks_shown, read_number, readings, settle_marks
from oddsdb.mixes.columns import MixColumns, find_mix_columns, mix_roles
from oddsdb.mixes.win_columns import RESULTS, may_be_gross, question
from oddsdb.runtime.progress import note

MAX_BYTES, MAX_ROWS = 2**26, 100_000
_NAMING_CELLS = 3
# Players who are ahead in each of this many rows are a reason to ask whether their win is net.
_ALL_AHEAD = 3


@dataclass(frozen=True)
class MixOptions:
    headings: Mapping[str, str]
    by: Sequence[str] = ()
    sheet: str | None = None
    decimal_mark: Mark | None = None
    date_order: Order | None = None


@dataclass(frozen=True)
class MixRow:
    """`figures` has the cells that are filled in. Rounding may have moved each by its entry in `errors`.

    `name` is its number, with the first of the cells that hold no figure of ours, such as a table's name.
    """

    place: str
    name: str
    bet: str
    groups: tuple[str, ...]
    figures: Mapping[str, Fraction]
    errors: Mapping[str, Fraction]


@contextmanager
def at(place: str) -> Iterator[None]:
    """Puts the place in front of an error."""
    try:
        yield
    except OddsError as error:
        raise OddsError(f"{place}: {error}") from error


def _is_missing(cell: Cell) -> bool:
    return str(cell).lower() in MISSING


class _Figures:
    """The cells of one column as numbers, in the unit that its heading names."""

    def __init__(self, layout: Layout, name: str, column: int, mark: Mark | None) -> None:
        self._layout, self._name, self._column, self._mark = layout, name, column, mark
        heading = layout.header[column]
        is_percent = name == "extra_edge" and ("%" in heading or "percent" in words_of(heading))
        with at(str(layout)):
            self._scale = Fraction(1, 100) if is_percent else heading_scale(heading)
        self._last_digits: set[int] = set()

    def _number(self, cell: Cell) -> Fraction:
        is_share = self._name == "extra_edge"
        number = read_number(cell, self._mark, self._layout.delimiter)
        if number and not (SMALLEST <= abs(number) <= LARGEST or (is_share and number.adjusted() > -30)):
            raise OddsError(f"{number:.6g} is outside {SMALLEST:g} to {LARGEST:g}. Use another unit.")
        if not is_share:
            self._last_digits.add(max(min(int(number.as_tuple().exponent), 15), -30))
        return Fraction(number)

    def read(self, row: Row) -> Fraction | None:
        if _is_missing(cell := row.at(self._column)):
            return None
        with at(self._layout.place(row.number, self._column)):
            if self._name == "extra_edge":
                return fraction_of(cell, self._number) * (1 if "%" in str(cell) else self._scale)
            return self._number(cell) * self._scale

    @property
    def error(self) -> Fraction:
        """Half of the finest last digit among the cells read. A spreadsheet drops the zeros of the others."""
        return Fraction(10) ** min(self._last_digits) * self._scale / 2 if self._last_digits else Fraction(0)


def _is_extra(layout: Layout, columns: MixColumns, row: Row) -> bool:
    """A totals row, a repeated header or a remark."""
    bet = str(row.at(columns.places["bet_id"]))
    cells = {n: str(row.at(n)) for name, n in columns.places.items() if name != "bet_id"}
    if all(cell.casefold() == layout.header[n].casefold() for n, cell in cells.items()):
        return True
    if "/" in bet and " " not in bet:
        return False
    has_figures = any(readings(cell) for cell in cells.values())
    labels = [str(cell) for cell in row.cells] + words_of(bet).split()[-1:] + words_of(bet).split()[:1]
    return not has_figures or ("." not in bet and any(map(is_total, labels)))


def _body(layout: Layout, columns: MixColumns) -> list[Row]:
    rows = list(islice(layout.rows(), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise OddsError(f"{layout} has over {MAX_ROWS:,} rows. Add them up by bet and stake first.")
    extra = {row.number for row in rows if _is_extra(layout, columns, row)}
    if extra:
        note(f"{layout}: skipped {listed_rows(sorted(extra)[:5], len(extra))} as totals, headers or remarks.")
    rows = [row for row in rows if row.number not in extra]
    if not rows:
        raise OddsError(f"{layout} has no rows. Give one for each bet, with its rounds and stake.")
    width = len(layout.header)
    if layout.delimiter and (long := next((row for row in rows if len(row.cells) > width), None)):
        raise OddsError(
            f"{layout.place(long.number)} has {len(long.cells)} cells, and the header {width}. "
            f"Put quotes around a cell that holds {layout.delimiter!r}, or name every column."
        )
    return rows


def _labels(layout: Layout, rows: Sequence[Row], group: Group, order: Order | None) -> list[str]:
    texts = [text_of(row.at(group.column)) for row in rows]
    if not group.period:
        return texts
    with duckdb.connect() as connection:
        query = f"select {day_sql('cell')} from unnest(?::varchar[]) as cells(cell)"
        days = [day for (day,) in connection.execute(query, [texts]).fetchall()]
    possible, labels = orders_possible(days), []
    for row, day in zip(rows, days, strict=True):
        with at(layout.place(row.number, group.column)):
            labels.append(period_of(read_day(day, order, possible), group.period))
    return labels


def _without_bare_total(layout: Layout, rows: list[Row], columns: MixColumns, rounds: _Figures) -> list[Row]:
    """A last row without a bet is a total if it adds up the rounds above it."""
    *above, last = rows
    if last.at(columns.places["bet_id"]) == "" and rounds.read(last) == sum(
        rounds.read(r) or 0 for r in above
    ):
        note(f"{layout}: skipped row {last.number}, which adds up the others.")
        return above
    return rows


def _name(layout: Layout, row: Row, labels: Sequence[int]) -> str:
    cells = [f"{layout.header[n][:30]} {text[:40]}" for n in labels if (text := text_of(row.at(n)))]
    return f"row {row.number}" + (f" ({', '.join(cells)})" if cells else "")


def _require_net(layout: Layout, column: int, figures: Sequence[Mapping[str, Fraction]]) -> None:
    """A net win is below 0 about as often as not, and a payout never is."""
    wins = [own["player_win"] for own in figures if "player_win" in own]
    if len(wins) >= _ALL_AHEAD and min(wins) >= 0 and may_be_gross(layout.header[column]):
        raise question(layout, layout.header[column])


def _rows(layout: Layout, options: MixOptions) -> list[MixRow]:
    columns = find_mix_columns(layout, options.headings, options.by)
    amounts = {name: column for name, column in columns.places.items() if name != "bet_id"}
    layout = layout.using(
        [*columns.places.values(), *(group.column for group in columns.groups)],
        summed=(amounts.get(name) for name in ("rounds", "turnover", *RESULTS, "drop")),
    )
    rows = _body(layout, columns)
    shown = {name: marks_shown(row.at(column) for row in rows) for name, column in amounts.items()}
    marks = settle_marks(shown, options.decimal_mark)
    readers = {name: _Figures(layout, name, column, marks[name]) for name, column in amounts.items()}
    rows = _without_bare_total(layout, rows, columns, readers["rounds"])
    figures = [
        {name: figure for name, reader in readers.items() if (figure := reader.read(row)) is not None}
        for row in rows
    ]
    if "player_win" in amounts and "player_win" not in options.headings:
        _require_net(layout, amounts["player_win"], figures)
    errors = {name: reader.error for name, reader in readers.items()}
    labels = [_labels(layout, rows, group, options.date_order) for group in columns.groups]
    bets, naming = columns.places["bet_id"], columns.labels[:_NAMING_CELLS]
    return [
        MixRow(
            layout.place(row.number),
            _name(layout, row, naming),
            str(row.at(bets)),
            tuple(groups),
            own,
            errors,
        )
        for row, own, *groups in zip(rows, figures, *labels, strict=True)
    ]


def read_mix(source: Source, options: MixOptions) -> list[MixRow]:
    roles = mix_roles(options.headings)
    if not isinstance(source, Path):
        return _rows(find_layout(source, roles, MAX_BYTES), options)
    with tempfile.TemporaryDirectory(prefix="oddsdb-hold-") as folder:
        file = file_source(source, Path(folder, "mix"))
        with file.named():
            if kind_of(file.path, MAX_BYTES) == "text" and is_json(file.path):
                return _rows(json_layout(file, roles, options.sheet), options)
            found = find_layout(file.path, roles, MAX_BYTES, options.sheet)
            return _rows(NamedLayout(**vars(found), name=file.name), options)
