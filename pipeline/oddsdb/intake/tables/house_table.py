"""Reads a house's games from the table in which a floor keeps them. It gives the entries of `games` under [house]."""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError, at
from oddsdb.core.house_games import name_key
from oddsdb.intake.tables.headers import Role, listed
from oddsdb.intake.tables.number_columns import NumberColumn, ReadNumber, number_columns
from oddsdb.intake.tables.reader import open_table
from oddsdb.intake.tables.rows import Row, RowKind, text_of
from oddsdb.intake.values.house_entries import PARSERS, house_game
from oddsdb.intake.values.numbers import MISSING, Cell, fraction_of
from oddsdb.runtime.progress import note

# Beside its key in the settings, a column may have one of these headings.
_ALSO_HEADED = {
    "name": "game name, game",
    "bet": "bet id",
    "share": "share of rounds",
    "edge": "house edge",
    "std_dev": "standard deviation, sd",
    "stake": "average bet, avg bet, mean stake",
    "rounds_per_hour": "hands per hour, decisions per hour, spins per hour, pace",
}
_TEXTS = ("name", "bet", "template", "steps", "rounding")
_RATIOS = ("share", "edge", "extra_edge", "cashback")


def _roles() -> list[Role]:
    """A key's own heading comes first, so that a column `game` beside `name` is passed over."""
    tiers = [(key, key.replace("_", " ")) for key in (*PARSERS, "share")]
    return [
        Role(key, f"the heading {key}", listed(headings)) for key, headings in (*tiers, *_ALSO_HEADED.items())
    ]


def _number_reader(key: str, column: NumberColumn) -> Callable[[Row], Any]:
    """A ratio that the table shows as a percentage keeps its sign, since a large bare edge is refused."""
    in_percent = column.percent_scale() or (Fraction(1, 100) if column.is_headed_percent else None)

    def parse(cell: Cell, read: ReadNumber) -> Fraction | str:
        if str(cell).lower() == "none":
            return "none"
        number = fraction_of(cell, lambda part: Fraction(read(part)))
        if key not in _RATIOS:
            return number * column.unit(is_money=True, may_be_percent=False)
        scale = 1 if "%" in str(cell) else in_percent
        return number if scale is None else f"{decimal_text(100 * number * scale)}%"

    return column.reader(parse)


def _add(entry: dict[str, Any], cells: dict[str, Any]) -> None:
    """A game of several bets has a row for each, with its `share`."""
    if "share" in cells and "bet" in cells:
        shares, bet = entry.setdefault("bet", {}), cells.pop("bet")
        if not isinstance(shares, dict) or bet in shares:
            raise OddsError(
                "This game has this bet twice, or a row without a share. Give each of its bets one row."
            )
        shares[bet] = cells.pop("share")
    elif entry:
        raise OddsError(f"{cells['name']!r} has a second row. Give each of its rows a bet and a share.")
    for key, value in cells.items():
        if entry.setdefault(key, value) != value and key != "name":
            raise OddsError(
                f"An earlier row of {cells['name']!r} has another {key}. Give one for the whole game."
            )


def read_entries(path: Path) -> list[dict[str, Any]]:
    table = open_table(path, _roles())
    places = table.claim(_roles())
    if "name" not in places or len(places) < 2:
        raise OddsError(
            f"{table} is no list of games. Head its columns name and bet, or name, edge and std_dev."
        )
    if unused := [heading for n, heading in enumerate(table.header) if heading and n not in places.values()]:
        note(f"{table}: these columns are not used: {', '.join(unused)}.")
    table = table.using(places.values())

    def is_given(row: Row, key: str) -> bool:
        text = str(row.at(places[key])).lower() if key in places else ""
        return text == "none" or text not in MISSING

    # A row with an id is a game, even if another of its cells reads like a total.
    rows = list(
        table.body(note, lambda row: RowKind.DATA if "/" in str(row.at(places.get("bet", -1))) else None)
    )
    numbers = number_columns(table, rows, (n for key, n in places.items() if key not in _TEXTS), None, note)
    readers = {key: _number_reader(key, numbers[n]) for key, n in places.items() if key not in _TEXTS}
    entries: dict[str, dict[str, Any]] = {}
    for row in rows:
        given = [key for key in places if is_given(row, key)]
        cells = {key: readers[key](row) if key in readers else text_of(row.at(places[key])) for key in given}
        with at(table.place(row.number)):
            if "name" not in cells:
                raise OddsError("The game's name is missing. Fill it in on each of its rows.")
            _add(entries.setdefault(name_key(cells["name"]), {}), cells)
    with at(table):
        for entry in entries.values():
            house_game(entry)
    return list(entries.values())
