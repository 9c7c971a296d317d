"""Reads a mix: a table with a row for many rounds of one bet."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import duckdb

from oddsdb.core.errors import OddsError, at
from oddsdb.core.house_games import HouseGame, name_key
from oddsdb.intake.tables.headers import words_of
from oddsdb.intake.tables.json_logs import is_json, json_table
from oddsdb.intake.tables.number_columns import NumberColumn, ReadNumber, number_columns
from oddsdb.intake.tables.reader import open_table
from oddsdb.intake.tables.rows import Row, RowKind, is_total, text_of
from oddsdb.intake.tables.sources import Source, file_source
from oddsdb.intake.tables.table import InputTable
from oddsdb.intake.values.dates import Order, day_sql, orders_possible, period_of, read_day
from oddsdb.intake.values.numbers import LARGEST, MISSING, SMALLEST, Cell, Mark, fraction_of, readings
from oddsdb.mixes.columns import Group, MixColumns, find_mix_columns, mix_roles
from oddsdb.mixes.win_columns import RESULTS, may_be_gross, question
from oddsdb.runtime.progress import note

MAX_BYTES, MAX_ROWS = 2**26, 100_000
# The columns that say how much was played. A mix has at least one, and the first counts.
PLAY = ("rounds", "hours", "turnover")
_NAMING_CELLS = 3
# Players who are ahead in each of this many rows are a reason to ask whether their win is net.
_ALL_AHEAD = 3


@dataclass(frozen=True)
class MixOptions:
    """`games` are the house's, by `name_key`."""

    headings: Mapping[str, str]
    games: Mapping[str, HouseGame]
    by: Sequence[str] = ()
    sheet: str | None = None
    decimal_mark: Mark | None = None
    date_order: Order | None = None


@dataclass(frozen=True)
class MixRow:
    """`figures` has the cells that are filled in. Rounding may have moved each by its entry in `errors`.

    `name` is its number, with the first of the cells that hold no figure of ours, such as a table's name.
    It has a `game` if its `bet` is one of the house's names.
    """

    place: str
    name: str
    bet: str
    game: HouseGame | None
    groups: tuple[str, ...]
    figures: Mapping[str, Fraction]
    errors: Mapping[str, Fraction]


class _Figures:
    """The cells of one column as numbers, in the unit that its heading names. A missing one is None."""

    def __init__(self, column: NumberColumn, is_share: bool) -> None:
        self._is_share, self._last_digits = is_share, set[int]()
        if is_share and (shown := column.percent_scale()):
            self._scale = shown
        elif is_share and column.is_headed_percent:
            self._scale = Fraction(1, 100)
        else:
            self._scale = column.unit(is_money=True, may_be_percent=False)
        self.read = column.reader(self._parse)

    def _number(self, cell: Cell, read: ReadNumber) -> Fraction:
        number = read(cell)
        is_in_range = SMALLEST <= abs(number) <= LARGEST or (self._is_share and number.adjusted() > -30)
        if number and not is_in_range:
            raise OddsError(f"{number:.6g} is outside {SMALLEST:g} to {LARGEST:g}. Use another unit.")
        if not self._is_share:
            self._last_digits.add(max(min(int(number.as_tuple().exponent), 15), -30))
        return Fraction(number)

    def _parse(self, cell: Cell, read: ReadNumber) -> Fraction | None:
        if str(cell).lower() in MISSING:
            return None
        if not self._is_share:
            return self._number(cell, read) * self._scale
        share = fraction_of(cell, lambda part: self._number(part, read))
        return share if "%" in str(cell) else share * self._scale

    @property
    def error(self) -> Fraction:
        """Half of the finest last digit among the cells read. A spreadsheet drops the zeros of the others."""
        return Fraction(10) ** min(self._last_digits) * self._scale / 2 if self._last_digits else Fraction(0)


def _body(table: InputTable, columns: MixColumns, games: Mapping[str, HouseGame]) -> list[Row]:
    figures = [place for name, place in columns.places.items() if name != "bet_id"]

    def own_kind(row: Row) -> RowKind | None:
        bet = str(row.at(columns.places["bet_id"]))
        if all(str(row.at(n)).casefold() == table.header[n].casefold() for n in figures):
            return RowKind.HEADER
        if "/" in bet and " " not in bet:
            return RowKind.DATA
        if not any(readings(str(row.at(n))) for n in figures):
            return RowKind.REMARK
        # A file's name, such as total.csv.
        if "." in bet.rstrip("."):
            return RowKind.DATA
        # As in "Slots total".
        words = words_of(bet).split()
        if any(map(is_total, words[:1] + words[-1:])):
            return RowKind.DATA if name_key(bet) in games else RowKind.SUMMARY
        # Beside a bet, Average is the value of another column.
        return RowKind.DATA if bet and bet != row.filled[0] and not row.is_total else None

    if not (rows := list(table.body(note, own_kind, max_rows=MAX_ROWS))):
        raise OddsError(f"{table} has no rows. Give one for each bet, with its rounds and stake.")
    return rows


def _labels(table: InputTable, rows: Sequence[Row], group: Group, order: Order | None) -> list[str]:
    texts = [text_of(row.at(group.column)) for row in rows]
    if not group.period:
        return texts
    with duckdb.connect() as connection:
        query = f"select {day_sql('cell')} from unnest(?::varchar[]) as cells(cell)"
        days = [day for (day,) in connection.execute(query, [texts]).fetchall()]
    possible, labels = orders_possible(days), []
    for row, day in zip(rows, days, strict=True):
        with at(table.place(row.number, group.column)):
            labels.append(period_of(read_day(day, order, possible), group.period))
    return labels


def _without_bare_total(
    table: InputTable, rows: list[Row], columns: MixColumns, readers: Mapping[str, _Figures]
) -> list[Row]:
    """A last row without a bet is a total if it adds up the play above it."""
    *above, last = rows
    play = next(readers[name] for name in PLAY if name in readers)
    if last.at(columns.places["bet_id"]) == "" and play.read(last) == sum(play.read(r) or 0 for r in above):
        note(table.skipped_note(RowKind.SUMMARY, [last.number], 1))
        return above
    return rows


def _name(table: InputTable, row: Row, labels: Sequence[int]) -> str:
    cells = [f"{table.header[n][:30]} {text[:40]}" for n in labels if (text := text_of(row.at(n)))]
    return f"row {row.number}" + (f" ({', '.join(cells)})" if cells else "")


def _require_net(table: InputTable, column: int, figures: Sequence[Mapping[str, Fraction]]) -> None:
    """A net win is below 0 about as often as not, and a payout never is."""
    wins = [own["player_win"] for own in figures if "player_win" in own]
    if len(wins) >= _ALL_AHEAD and min(wins) >= 0 and may_be_gross(table.header[column]):
        raise question(table, table.header[column])


def _rows(table: InputTable, options: MixOptions) -> list[MixRow]:
    has_usual_stakes = any(game.stake for game in options.games.values())
    columns = find_mix_columns(table, options.headings, options.by, has_usual_stakes)
    amounts = {name: column for name, column in columns.places.items() if name != "bet_id"}
    table = table.using(
        [*columns.places.values(), *(group.column for group in columns.groups)],
        summed=(amounts.get(name) for name in (*PLAY, *RESULTS, "drop")),
    )
    rows = _body(table, columns, options.games)
    numbers = number_columns(table, rows, amounts.values(), options.decimal_mark, note)
    readers = {name: _Figures(numbers[column], name == "extra_edge") for name, column in amounts.items()}
    rows = _without_bare_total(table, rows, columns, readers)
    figures = [
        {name: figure for name, reader in readers.items() if (figure := reader.read(row)) is not None}
        for row in rows
    ]
    if "player_win" in amounts and "player_win" not in options.headings:
        _require_net(table, amounts["player_win"], figures)
    errors = {name: reader.error for name, reader in readers.items()}
    labels = [_labels(table, rows, group, options.date_order) for group in columns.groups]
    bets, naming = columns.places["bet_id"], columns.labels[:_NAMING_CELLS]
    return [
        MixRow(
            table.place(row.number),
            _name(table, row, naming),
            str(row.at(bets)),
            options.games.get(name_key(str(row.at(bets)))),
            tuple(groups),
            own,
            errors,
        )
        for row, own, *groups in zip(rows, figures, *labels, strict=True)
    ]


def read_mix(source: Source, options: MixOptions) -> list[MixRow]:
    roles = mix_roles(options.headings)
    if not isinstance(source, Path):
        return _rows(open_table(source, roles), options)
    with tempfile.TemporaryDirectory(prefix="oddsdb-hold-") as folder:
        file = file_source(source, Path(folder, "mix"))
        if file.kind == "text" and is_json(file):
            return _rows(json_table(file, roles, options.sheet), options)
        return _rows(open_table(file, roles, options.sheet, max_bytes=MAX_BYTES), options)
