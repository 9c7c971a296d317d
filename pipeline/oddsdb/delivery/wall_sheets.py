"""Sheets laid out for people. Each is one file in a folder `sheets`, whose opening comment says how to show it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from duckdb import DuckDBPyConnection

from oddsdb.core.errors import CheckError, OddsError, unknown
from oddsdb.core.sqltext import identifier, literal
from oddsdb.delivery.column_kinds import columns_of, kind_of
from oddsdb.delivery.csv_files import CsvSheet, Dialect, cells
from oddsdb.delivery.file_names import WALL_PREFIX
from oddsdb.warehouse.blame import in_sql
from oddsdb.warehouse.connections import not_built
from oddsdb.warehouse.precedence import project_as_built
from oddsdb.warehouse.published import Relation
from oddsdb.warehouse.settings import read_settings
from oddsdb.warehouse.sql_files import listed_files
from oddsdb.warehouse.state import SqlFile, State, read_state
from oddsdb.warehouse.templates import render

_KEYS = ("title", "description", "split", "format", "colour")


@dataclass(frozen=True)
class WallSheet:
    """`cards` are by their labels. A sheet that is not split has one, with the label ''."""

    name: str
    title: str
    description: str
    cards: Mapping[str, Relation]
    # Number formats by heading, and background colours by a pattern of the cell's text.
    formats: Mapping[str, str]
    colours: Mapping[str, str]
    # A query of all cards' rows, with the label in front as `oddsdb_card`.
    rows: str

    def as_csv(self, connection: DuckDBPyConnection, dialect: Dialect) -> list[CsvSheet]:
        """The cells of all cards are written out in one query, which takes longer to plan than to run."""
        table, columns = identifier(f"{self.name} cells"), next(iter(self.cards.values())).columns
        written = cells(columns, self.formats, dialect)
        connection.execute(f"create temp table {table} as select oddsdb_card, {written} from ({self.rows})")
        ready = f"select * exclude (oddsdb_card) from temp.{table} where oddsdb_card = "
        return [CsvSheet(card, self.formats, ready + literal(label)) for label, card in self.cards.items()]


def first_match(patterns: Mapping[str, str], text: str) -> str | None:
    return next((value for pattern, value in patterns.items() if fnmatchcase(text, pattern)), None)


def _header(name: str, text: str) -> dict[str, list[str]]:
    """`-- key: value` lines. An indented line continues the one above, and a line with no key describes the sheet."""
    header: dict[str, list[str]] = {key: [] for key in _KEYS}
    for line in re.sub(r"\n--  +", " ", text.lstrip()).splitlines():
        if not line.startswith("--"):
            break
        keyed = re.match(r"--\s*(\w+):(.*)", line)
        key, value = (keyed[1].lower(), keyed[2]) if keyed else ("description", line.removeprefix("--"))
        if key not in header:
            raise CheckError(f"The header of {name} has the key {key!r}. Use {', '.join(_KEYS)}.")
        header[key].append(value.strip())
    header["title"] = header["title"] or [_heading(name.removeprefix(WALL_PREFIX))]
    return header


def _by_pattern(lines: list[str]) -> dict[str, str]:
    """
    >>> _by_pattern(["*_edge, chance = 0.00%"])
    {'*_edge': '0.00%', 'chance': '0.00%'}
    """
    pairs = (line.partition("=") for line in lines)
    return {pattern.strip(): value.strip() for patterns, _, value in pairs for pattern in patterns.split(",")}


def _heading(column: str) -> str:
    return column[0].upper() + column[1:].replace("_", " ")


def _lay_out(connection: DuckDBPyConnection, name: str, header: dict[str, list[str]], sql: str) -> WallSheet:
    table = identifier("temp", name)
    connection.execute(f"create temp table {identifier(name)} as {sql}")
    split = identifier(header["split"][0]) + "::varchar" if header["split"] else "''"
    columns = [column for column in columns_of(connection, table) if column.name not in header["split"]]
    shown = ", ".join(f"{identifier(c.name)} as {identifier(_heading(c.name))}" for c in columns)
    headed = tuple(replace(column, name=_heading(column.name)) for column in columns)
    title, description = header["title"][0], " ".join(header["description"])

    cards: dict[str, Relation] = {}
    for (label,) in connection.execute(
        f"select {split} from {table} group by 1 order by min(rowid)"
    ).fetchall():
        file = "_".join([name, *re.findall(r"[a-z0-9]+", label.lower())])
        if any(card.name == file for card in cards.values()):
            file += f"_{len(cards) + 1}"
        rows = f"(select {shown} from {table} where {split} = {literal(label)})"
        cards[label] = Relation(file, f"{title}{': ' if label else ''}{label}. {description}", headed, rows)

    patterns = _by_pattern(header["format"])
    formats = {
        _heading(column.name): number_format
        for column in columns
        if kind_of(column) in ("integer", "number") and (number_format := first_match(patterns, column.name))
    }
    labelled = f"select {split} as oddsdb_card, {shown} from {table}"
    return WallSheet(name, title, description, cards, formats, _by_pattern(header["colour"]), labelled)


def _users_files(state: State) -> list[SqlFile]:
    """Their sheets are read from their folders if these are here, so that an edit needs no build."""
    stored = state.stored.files
    try:
        settings = read_settings()
    except OddsError:
        return stored
    return [file for file in stored if file.kind != "sheets" or file.home] + listed_files(
        "sheets", settings, stored
    )


def wall_sheets(connection: DuckDBPyConnection, names: Collection[str] = ()) -> list[WallSheet]:
    """The named sheets, or all whose stages are built."""
    state = read_state(connection)
    project = project_as_built(state, _users_files(state))
    queries = {
        WALL_PREFIX + name.removeprefix(WALL_PREFIX): project.sheets[name] for name in sorted(project.sheets)
    }
    sheets = []
    for name in names or queries:
        if name not in queries:
            raise unknown("wall sheet", name, queries)
        query, sheet = queries[name], None
        rendered = render(query, project, state.ours.__contains__)
        if not rendered.missing:
            with in_sql(query.file, query.sql):
                sheet = _lay_out(connection, name, _header(name, query.sql), rendered.sql)
        if sheet and sheet.cards:
            sheets.append(sheet)
        elif names:
            raise not_built(name)
    return sheets
