"""Sheets laid out for people: the rows of a query, as cards with the titles, terms and formats of its header."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from duckdb import DuckDBPyConnection

from oddsdb.core.errors import CheckError
from oddsdb.core.sqltext import identifier, literal
from oddsdb.delivery.column_types import columns_of, is_number
from oddsdb.delivery.house_cap import CUT, Cap
from oddsdb.delivery.sheets.card_rules import rules_of_rows, shared
from oddsdb.delivery.sheets.csv_files import CsvSheet, Dialect, cells
from oddsdb.delivery.sheets.wall_headers import Header, filled, first_match, heading
from oddsdb.warehouse.reading.published import Column, Relation

# The last column of a plain CSV card, whose first row has to stay its headings.
_ABOUT = Column("About this card", "VARCHAR", description="The card's title, terms and legend, a line a row.")
_RULES = Column(
    "Rules of this row", "VARCHAR", description="What this row assumes, beyond the lines above the headings."
)
_TABLE_NUMBERS = count()


def _stored(connection: DuckDBPyConnection, sql: str) -> str:
    """A new temporary table of the query's rows. One sheet may be laid out many times, for different games."""
    table = f"oddsdb_sheet_{next(_TABLE_NUMBERS)}"
    connection.execute(f"create temp table {table} as {sql}")
    return f"temp.{table}"


@dataclass(frozen=True)
class Card:
    relation: Relation
    title: str
    terms: tuple[str, ...]
    legend: Mapping[str, str]
    row_count: int
    # The name of its worksheet.
    tab: str
    # The header's lines, and for each row the sentences of its bet.
    rules: tuple[str, ...]
    row_rules: Sequence[Sequence[str]]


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
        """CSV for people, with all prose above the headings. Rules that differ by row are in a last column."""
        above, by_row = [], {}
        for label, card in self.cards.items():
            common = shared(card.row_rules)
            above.append(tuple(filter(None, [*self._about(card), *card.rules, " ".join(common)])))
            by_row[label] = [" ".join(each for each in own if each not in common) for own in card.row_rules]
        columns, rows = self.shown, self.rows
        if any(map(any, by_row.values())):
            columns, rows = (*columns, _RULES), self._with_column(_RULES, by_row)
        sheets = self._written(connection, columns, rows, dialect, for_people=True)
        return [replace(sheet, above=lines) for sheet, lines in zip(sheets, above, strict=True)]

    def as_csv(self, connection: DuckDBPyConnection, dialect: Dialect) -> list[CsvSheet]:
        """Plain tables. Terms and a legend run down a last column, and the last row takes all that is left."""
        if not (self.header.terms or self.header.legend or any(card.terms for card in self.cards.values())):
            return self._written(connection, self.columns, self.rows, dialect)
        about = {}
        for label, card in self.cards.items():
            lines, last = self._about(card), card.row_count - 1
            about[label] = list(filter(None, [*lines[:last], " | ".join(lines[last:])]))
        return self._written(connection, (*self.columns, _ABOUT), self._with_column(_ABOUT, about), dialect)

    def _with_column(self, column: Column, texts: Mapping[str, list[str]]) -> str:
        """A query of all cards' rows. Each card's texts, by its label, run down a further column."""
        lists = (
            f"when {literal(label)} then [{', '.join(map(literal, own))}]" for label, own in texts.items()
        )
        place = "row_number() over (partition by oddsdb_card order by oddsdb_row)"
        text = f"nullif((case oddsdb_card {' '.join(lists)} end)[{place}], '')"
        return f"select *, {text} as {identifier(column.name)} from ({self.rows}) order by oddsdb_row"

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
        written = cells(columns, self.formats, dialect, for_people=for_people)
        table = _stored(connection, f"select oddsdb_card, {written} from ({rows})")
        ready = f"select * exclude (oddsdb_card) from {table} where oddsdb_card = "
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


def _is_empty(connection: DuckDBPyConnection, table: str, column: str) -> bool:
    return not connection.execute(f"from {table} where {identifier(column)} is not null limit 1").fetchall()


def lay_out(
    connection: DuckDBPyConnection, name: str, header: Header, sql: str, cap: Cap | None
) -> WallSheet:
    table = _stored(connection, sql)
    found = {column.name: column for column in columns_of(connection, table)}
    for wanted in header.columns:
        if wanted not in found:
            raise CheckError(
                f"The header of {name} names a column {wanted!r}. Use one of {', '.join(found)}."
            )
    if texts := [key for key in header.pays if not is_number(found[key])]:
        raise CheckError(f"The header of {name} has {texts[0]!r} under `pays`. Name a column of numbers.")
    empty = {key for key in header.optional if _is_empty(connection, table, key)}
    # A column that is the same all down a card is said once, above it.
    used_up = (header.split, header.signs, header.best_play, header.bets, *header.fields)
    columns = {
        key: replace(column, name=heading(key))
        for key, column in found.items()
        if key not in empty
        if key in header.show or key not in used_up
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

    of_row = rules_of_rows(connection, table, header.bets)

    cards: dict[str, Card] = {}
    for label, row_ids, used, *first_row in connection.execute(
        f"select {split}, list(rowid order by rowid), {signs}{firsts} from {table} group by 1 order by min(rowid)"
    ).fetchall():
        file = "_".join([name, *re.findall(r"[a-z0-9]+", label.lower())])
        if any(card.relation.name == file for card in cards.values()):
            file += f"_{len(cards) + 1}"
        values = dict(zip(header.fields, first_row, strict=True))
        title = ": ".join(filter(None, [header.title, filled(header.subtitle, values) or label]))
        terms = tuple(filter(None, (filled(line, values) for line in header.terms))) + of_cap.get(label, ())
        rows = f"(select {headed} from {table} where {split} = {literal(label)})"
        relation = Relation(file, f"{title}. {header.description}", tuple(columns.values()), rows)
        row_rules = [of_row.get(row, []) for row in row_ids]
        if header.bets not in header.notes:  # Its columns say already how its rows differ.
            row_rules = [shared(row_rules)] * len(row_ids)
        cards[label] = Card(
            relation,
            title,
            terms,
            header.legend_for(used),
            row_count=len(row_ids),
            tab=filled(header.tab, values) or title.replace(":", ""),
            rules=tuple(filter(None, (filled(line, values) for line in header.rules))),
            row_rules=row_rules,
        )

    formats = {
        column.name: number_format
        for key, column in columns.items()
        if is_number(column) and (number_format := first_match(header.formats, key))
    }
    shown = tuple(
        columns[key] for key in ((*header.show, *marks) if header.show else columns) if key not in empty
    )
    labelled = f"select {split} as oddsdb_card, rowid as oddsdb_row, {headed} from {table}"
    return WallSheet(name, header, cards, tuple(columns.values()), shown, formats, labelled)
