"""Sheets laid out for people. Each is one file in a folder `sheets`, whose opening comment says how to show it."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from oddsdb.core.errors import CheckError, OddsError, unknown
from oddsdb.core.sqltext import identifier, literal
from oddsdb.delivery.column_types import columns_of, is_number
from oddsdb.delivery.file_names import WALL_PREFIX
from oddsdb.delivery.house_cap import CUT, Cap, built_cap
from oddsdb.delivery.left_out import LACKING, note_left_out
from oddsdb.delivery.sheets.csv_files import CsvSheet, Dialect, cells
from oddsdb.delivery.sheets.wall_headers import (
    Header,
    covered_games,
    filled,
    first_match,
    heading,
    read_header,
)
from oddsdb.warehouse.catalog import Inventory, SqlFile, read_inventory
from oddsdb.warehouse.models.precedence import project_as_built
from oddsdb.warehouse.models.project import Query
from oddsdb.warehouse.models.sql_files import listed_files
from oddsdb.warehouse.models.templates import render
from oddsdb.warehouse.plugins.blame import in_sql
from oddsdb.warehouse.reading.connections import not_built
from oddsdb.warehouse.reading.published import Column, Relation
from oddsdb.warehouse.settings.file import read_settings

# The last column of a plain CSV card, whose first row has to stay its headings.
_ABOUT = Column("About this card", "VARCHAR", description="The card's title, terms and legend, a line a row.")


@dataclass(frozen=True)
class Card:
    relation: Relation
    title: str
    terms: tuple[str, ...]
    legend: Mapping[str, str]
    row_count: int


@dataclass(frozen=True)
class WallSheet:
    """`cards` are by their labels. A sheet that is not split has one, with the label ''."""

    name: str
    header: Header
    cards: Mapping[str, Card]
    columns: tuple[Column, ...]
    # Those of the columns that people see, in the order in which they do.
    shown: tuple[Column, ...]
    # Number formats by heading.
    formats: Mapping[str, str]
    # A query of all cards' rows, with the label in front as `oddsdb_card` and the order as `oddsdb_row`.
    rows: str

    def for_people(self, card: Card) -> Relation:
        names = ", ".join(identifier(column.name) for column in self.shown)
        return replace(card.relation, columns=self.shown, source=f"({card.relation.select(names)})")

    def _about(self, card: Card) -> list[str]:
        legend = (f"{sign} = {meaning}" for sign, meaning in card.legend.items())
        return list(filter(None, [card.title, *card.terms, self.header.description, *legend]))

    def as_handouts(self, connection: DuckDBPyConnection, dialect: Dialect) -> list[CsvSheet]:
        """CSV for people, with the title, the terms and the legend above the headings."""
        sheets = self._written(connection, self.shown, self.rows, dialect, for_people=True)
        return [
            replace(sheet, above=tuple(self._about(card)))
            for sheet, card in zip(sheets, self.cards.values(), strict=True)
        ]

    def as_csv(self, connection: DuckDBPyConnection, dialect: Dialect) -> list[CsvSheet]:
        """Plain tables. Terms and a legend run down a last column, and the last row takes all that is left."""
        if not (self.header.terms or self.header.legend or any(card.terms for card in self.cards.values())):
            return self._written(connection, self.columns, self.rows, dialect)
        lists = []
        for label, card in self.cards.items():
            lines, last = self._about(card), card.row_count - 1
            fitted = filter(None, [*lines[:last], " | ".join(lines[last:])])
            lists.append(f"when {literal(label)} then [{', '.join(map(literal, fitted))}]")
        place = "row_number() over (partition by oddsdb_card order by oddsdb_row)"
        about = f"(case oddsdb_card {' '.join(lists)} end)[{place}] as {identifier(_ABOUT.name)}"
        rows = f"select *, {about} from ({self.rows}) order by oddsdb_row"
        return self._written(connection, (*self.columns, _ABOUT), rows, dialect)

    def _written(
        self,
        connection: DuckDBPyConnection,
        columns: tuple[Column, ...],
        rows: str,
        dialect: Dialect,
        *,
        for_people: bool = False,
    ) -> list[CsvSheet]:
        """The cells of all cards are written out in one query, which takes longer to plan than to run."""
        table = identifier(f"{self.name} cells")
        written = cells(columns, self.formats, dialect, for_people=for_people)
        connection.execute(f"create temp table {table} as select oddsdb_card, {written} from ({rows})")
        ready = f"select * exclude (oddsdb_card) from temp.{table} where oddsdb_card = "
        return [
            CsvSheet(replace(card.relation, columns=columns), self.formats, ready + literal(label))
            for label, card in self.cards.items()
        ]


def _mark_cuts(connection: DuckDBPyConnection, table: str, header: Header, cap: Cap) -> dict[str, Column]:
    """Adds a column of marks to the table for each column of payouts that the cap cuts, and returns them."""
    marks = {}
    for name in header.pays:
        pays, key = f"{identifier(name)}::double", f"oddsdb_cut_{name}"
        payouts = connection.sql(f"select distinct {pays} from {table}").fetchall()
        if cuts := {payout: words for (payout,) in payouts if (words := cap.cuts(payout))}:
            connection.execute(f"alter table {table} add column {identifier(key)} varchar")
            connection.execute(
                f"update {table} set {identifier(key)} = ?[list_position(?, {pays})]",
                [list(cuts.values()), list(cuts)],
            )
            title = CUT if len(header.pays) == 1 else f"{CUT}: {name.replace('_', ' ')}"
            marks[key] = Column(title, "VARCHAR", description="The stakes at which the cap cuts this payout.")
    return marks


def _cap_lines(
    connection: DuckDBPyConnection, table: str, split: str, header: Header, cap: Cap
) -> dict[str, tuple[str, ...]]:
    """What each card says of the cap, by its label. `split` is the SQL of that label."""
    tops = [f"{identifier(name)}::double" for name in header.pays]
    if header.best_play:
        bet_id = f"card.{identifier(header.best_play)}"
        tops.append(f"(select 1 + max(net_units) from raw.outcomes where bet_id = {bet_id})")
    cards = connection.sql(
        f"select {split}, max(greatest({', '.join(tops) or 'null'})) from {table} as card group by 1"
    ).fetchall()

    def lines(top: float | None) -> tuple[str, ...]:
        if top is None:
            return (str(cap),)
        if not (stakes := cap.cuts(top)):
            return (f"{cap} That cuts nothing here {cap.reach}.",)
        said = [str(cap)]
        if header.pays:
            said.append(
                f'"{CUT}" marks what it cuts {cap.reach}. A bet that is cut returns less than is listed.'
            )
        if header.best_play:
            said.append(f"It cuts the top win {stakes}. The play and its figures are solved without the cap.")
        return tuple(said)

    return {label: lines(top) for label, top in cards}


def _lay_out(
    connection: DuckDBPyConnection, name: str, header: Header, sql: str, cap: Cap | None
) -> WallSheet:
    table = identifier("temp", name)
    connection.execute(f"create temp table {identifier(name)} as {sql}")
    found = {column.name: column for column in columns_of(connection, table)}
    for wanted in (
        *header.fields,
        *header.show,
        *header.pays,
        *filter(None, [header.signs, header.best_play]),
    ):
        if wanted not in found:
            raise CheckError(
                f"The header of {name} names a column {wanted!r}. Use one of {', '.join(found)}."
            )
    if texts := [key for key in header.pays if not is_number(found[key])]:
        raise CheckError(f"The header of {name} has {texts[0]!r} under `pays`. Name a column of numbers.")
    # A column that is the same all down a card is said once, above it.
    columns = {
        key: replace(column, name=heading(key))
        for key, column in found.items()
        if key in header.show or key not in (header.split, header.signs, header.best_play, *header.fields)
    }
    if not columns:
        raise CheckError(f"The header of {name} uses up every column. Select one more, to fill the card.")
    marks = _mark_cuts(connection, table, header, cap) if cap else {}
    columns |= marks
    headed = ", ".join(f"{identifier(key)} as {identifier(column.name)}" for key, column in columns.items())
    split = f"coalesce({identifier(header.split)}::varchar, '')" if header.split else "''"
    firsts = "".join(f", first({identifier(field)}::varchar order by rowid)" for field in header.fields)
    signs = f"list({identifier(header.signs)}::varchar)" if header.signs else "null"

    of_cap = _cap_lines(connection, table, split, header, cap) if cap and header.states_cap else {}

    cards: dict[str, Card] = {}
    for label, count, used, *first_row in connection.execute(
        f"select {split}, count(*), {signs}{firsts} from {table} group by 1 order by min(rowid)"
    ).fetchall():
        file = "_".join([name, *re.findall(r"[a-z0-9]+", label.lower())])
        if any(card.relation.name == file for card in cards.values()):
            file += f"_{len(cards) + 1}"
        values = dict(zip(header.fields, first_row, strict=True))
        title = ": ".join(filter(None, [header.title, filled(header.subtitle, values) or label]))
        terms = tuple(filter(None, (filled(line, values) for line in header.terms))) + of_cap.get(label, ())
        rows = f"(select {headed} from {table} where {split} = {literal(label)})"
        relation = Relation(file, f"{title}. {header.description}", tuple(columns.values()), rows)
        cards[label] = Card(relation, title, terms, header.legend_for(used), count)

    formats = {
        column.name: number_format
        for key, column in columns.items()
        if is_number(column) and (number_format := first_match(header.formats, key))
    }
    shown = tuple(columns[key] for key in ((*header.show, *marks) if header.show else columns))
    labelled = f"select {split} as oddsdb_card, rowid as oddsdb_row, {headed} from {table}"
    return WallSheet(name, header, cards, tuple(columns.values()), shown, formats, labelled)


def _gather_from_games(connection: DuckDBPyConnection, covered: list[str]) -> None:
    """What games say of themselves, as views for the sheets that span all games and may name none.

    A game whose edges are better known than its other figures publishes `house_edge_method` beside `bet_id`.
    """
    relations = connection.execute("""
        select object_name from raw.oddsdb_dictionary join raw.oddsdb_relations using (object_name)
        where column_name in ('bet_id', 'house_edge_method') group by object_name having count(*) = 2
    """).fetchall()
    methods = "".join(
        f" union all select bet_id::varchar, house_edge_method::varchar from {identifier('main', name)}"
        for (name,) in relations
    )
    connection.execute(f"""
        create or replace temp view oddsdb_edge_methods as
        select bet_id, min(method) as house_edge_method
        from (select '' as bet_id, '' as method where false {methods}) group by bet_id;
        create or replace temp view oddsdb_covered_games as
        select unnest([{", ".join(map(literal, covered))}]::varchar[]) as game
    """)


def _users_files(state: Inventory) -> list[SqlFile]:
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
    """The named sheets, or all that the database has the tables and columns for."""
    state = read_inventory(connection)
    project = project_as_built(state, _users_files(state))
    queries = {
        WALL_PREFIX + name.removeprefix(WALL_PREFIX): project.sheets[name] for name in sorted(project.sheets)
    }
    _gather_from_games(connection, [game for query in queries.values() for game in covered_games(query.sql)])
    cap, sheets, left_out = built_cap(connection), [], []

    def laid_out(name: str, query: Query) -> WallSheet | None:
        rendered = render(query, project, state.ours.__contains__)
        if rendered.missing:
            return None
        # An unknown column in a user's sheet is a mistake, and `in_sql` names its line.
        with suppress(*LACKING), in_sql(query.file, query.sql):
            return _lay_out(connection, name, read_header(name, query.sql), rendered.sql, cap)
        return None

    for name in names or queries:
        if name not in queries:
            raise unknown("wall sheet", name, queries)
        sheet = laid_out(name, queries[name])
        if sheet and sheet.cards:
            sheets.append(sheet)
        elif names:
            raise not_built(name)
        elif not sheet:
            left_out.append(name)
    note_left_out("wall sheets", left_out)
    return sheets
