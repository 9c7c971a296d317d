"""The relations that can be delivered, as the database itself describes them, and which rows a delivery takes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import duckdb
from duckdb import DuckDBPyConnection

from oddsdb.core.errors import OddsError, first_line, unknown
from oddsdb.core.sqltext import identifier, literal
from oddsdb.warehouse.catalog import CatalogEntry, as_far_as_built, read_inventory
from oddsdb.warehouse.models.dictionary import ENTRIES, ENTRY_COLUMNS, TOPIC_COLUMNS, TOPICS, Entry
from oddsdb.warehouse.reading.connections import not_built_yet

FEATURED_REMARK = " Featured bets only."


@dataclass(frozen=True)
class Column:
    name: str
    data_type: str
    is_key: bool = False
    description: str = ""
    display_format: str | None = None
    is_summable: bool = False
    sort_column: str | None = None


@dataclass(frozen=True)
class Relation:
    """Rows to deliver. `source` is a FROM clause with any filter."""

    name: str
    description: str
    columns: tuple[Column, ...]
    source: str
    order_by: str | None = None
    featured_only: bool = False
    # Ours only ever gain columns. A user's model, table or view may also lose them, or change their types.
    is_users: bool = False
    # Every bet_id in it is one of a featured bet.
    refers_to_bets: bool = False
    # No two rows have the same key, and no key holds a NULL.
    key_holds: bool = True

    @property
    def comment(self) -> str:
        """The description, and which rows were taken."""
        return self.description + FEATURED_REMARK if self.featured_only else self.description

    def select(self, expressions: str = "*") -> str:
        query = f"select {expressions} from {self.source}"
        return f"{query} order by {self.order_by}" if self.order_by else query


@contextmanager
def naming_failures(relation: Relation) -> Iterator[None]:
    """A view can fail on any row, and DuckDB's error does not say which view it was."""
    try:
        yield
    except (duckdb.DataError, duckdb.ProgrammingError) as error:
        raise OddsError(f"Cannot read {relation.name}: {first_line(error)}") from error


def topics(connection: DuckDBPyConnection, condition: str = "true") -> dict[str, str]:
    """The topic of each published name, in the order of the topics."""
    listed = as_far_as_built(connection, TOPICS, TOPIC_COLUMNS)
    query = f"select object_name, topic from {listed} where {condition} order by topic_order, topic"
    return dict(connection.execute(query).fetchall())


def dictionary_entries(connection: DuckDBPyConnection) -> list[Entry]:
    entries = as_far_as_built(connection, ENTRIES, ENTRY_COLUMNS)
    query = f"select {', '.join(Entry._fields)} from {entries} order by object_name, column_order"
    return [Entry(*row) for row in connection.execute(query).fetchall()]


def plain_name(name: str) -> str:
    """
    >>> plain_name(" Main.Bets"), plain_name('"bets"')
    ('bets', 'bets')
    """
    return name.strip().lower().removeprefix("main.").strip('"')


def _spellings(made: CatalogEntry) -> list[str]:
    """Its label, and the ways to write its name in SQL."""
    schemas = [f"{made.schema}.", f"{identifier(made.schema)}.", *([""] if made.schema == "main" else [])]
    return [schema + name for schema in schemas for name in (made.name, identifier(made.name))]


def find_hand_made(objects: Sequence[CatalogEntry], name: str) -> CatalogEntry | None:
    """The first with this exact name, or else with it in any letter case."""
    exact = [made for made in objects if name in _spellings(made)]
    loose = [made for made in objects if name.strip().lower() in map(str.lower, _spellings(made))]
    return next(iter(exact + loose), None)


def hand_made_relation(connection: DuckDBPyConnection, made: CatalogEntry) -> Relation:
    """Comments are its descriptions, and the primary key is its key."""
    # Without the database, a schema that is named like the file would be ambiguous.
    source = identifier(made.database, made.schema, made.name)
    try:
        types = connection.execute(f"describe from {source}").fetchall()
    except duckdb.Error as error:
        raise OddsError(
            f"Your {made.kind} {made.label} cannot be read. Correct it in a DuckDB client. {first_line(error)}"
        ) from error
    here = f"""database_name = current_database()
        and schema_name = {literal(made.schema)} and table_name = {literal(made.name)}"""
    comments = dict(
        connection.execute(f"select column_name, comment from duckdb_columns() where {here}").fetchall()
    )
    primary_key = connection.execute(f"""
        select lower(unnest(constraint_column_names)) from duckdb_constraints()
        where {here} and constraint_type = 'PRIMARY KEY'""").fetchall()
    key = {name for (name,) in primary_key}
    columns = tuple(
        Column(name, data_type, name.lower() in key, comments.get(name) or "")
        for name, data_type, *_ in types
    )
    return Relation(made.label, made.comment, columns, source, is_users=True)


def published_relations(connection: DuckDBPyConnection, all_bets: bool = False) -> list[Relation]:
    """Those in the data dictionary. Those that span all games keep to featured bets unless `all_bets`."""
    rows = connection.execute(f"""
        select
            object_name, coalesce(object_description, ''), order_by, featured_only,
            column_name, data_type, is_key, coalesce(description, ''),
            display_format, coalesce(is_summable, false), sort_column
        from {as_far_as_built(connection, ENTRIES, ENTRY_COLUMNS)} join raw.oddsdb_relations using (object_name)
        where column_name is not null order by object_name, column_order
    """).fetchall()
    relations, users_models = [], topics(connection, "is_users")
    for (name, description, order_by, spans_games), group in groupby(rows, key=lambda row: row[:4]):
        featured_only = spans_games and not all_bets
        source = identifier("main", name) + (" where is_featured" if featured_only else "")
        columns = tuple(Column(*row[4:]) for row in group)
        is_users = name in users_models
        relations.append(Relation(name, description, columns, source, order_by, featured_only, is_users))
    return relations


class Relations:
    """Every relation that a command takes by name: the published ones, and the user's tables and views."""

    def __init__(self, connection: DuckDBPyConnection, all_bets: bool = False) -> None:
        self._connection = connection
        self.published = published_relations(connection, all_bets)
        self._published = {relation.name.lower(): relation for relation in self.published}

    @cached_property
    def hand_made(self) -> list[CatalogEntry]:
        return read_inventory(self._connection, macros=False).hand_made

    @cached_property
    def hand_made_macros(self) -> list[CatalogEntry]:
        return [made for made in read_inventory(self._connection).hand_made if made.is_macro]

    @property
    def names(self) -> list[str]:
        published = [relation.name for relation in self.published]
        return list(dict.fromkeys(published + [made.label for made in self.hand_made]))

    def find(self, name: str) -> Relation | None:
        published = self._published.get(plain_name(name))
        made = find_hand_made(self.hand_made, name)
        if made is None:
            return published
        theirs = hand_made_relation(self._connection, made)
        # Until the next build, the dictionary still describes a relation that the user has replaced.
        return published if published and _shape(published) == _shape(theirs) else theirs

    def named(self, names: Sequence[str]) -> list[Relation]:
        """Each once, however often and in whatever spelling it is named."""
        return list(dict.fromkeys(map(self._require, names)))

    def _require(self, name: str) -> Relation:
        if relation := self.find(name):
            return relation
        wanted = plain_name(name)
        ours = {entry.object_name.lower() for entry in dictionary_entries(self._connection)}
        if wanted in ours or find_hand_made(self.hand_made_macros, name):
            raise OddsError(f"{wanted} is a macro, and has no rows of its own. Call it in a query.")
        if error := not_built_yet(wanted):
            raise error
        if elsewhere := [made.label for made in self.hand_made if made.name.lower() == wanted]:
            raise OddsError(f"Unknown relation {name!r}. Did you mean {elsewhere[0]}?")
        raise unknown("relation", name.strip().lower(), self.names)


def _shape(relation: Relation) -> list[tuple[str, str]]:
    return [(column.name, column.data_type) for column in relation.columns]


def without(
    connection: DuckDBPyConnection, relations: list[Relation], names: Sequence[str]
) -> list[Relation]:
    """Refuses an unknown name, as the relation that was meant would be delivered. One that is not built is fine."""
    if not names:
        return relations
    known = Relations(connection)
    built = [name for name in names if known.find(name) or not not_built_yet(plain_name(name))]
    excluded = {relation.name for relation in known.named(built)}
    return [relation for relation in relations if relation.name not in excluded]


def chosen_relations(connection: DuckDBPyConnection, names: Sequence[str], all_bets: bool) -> list[Relation]:
    """The named relations, or else the published ones. What a user made by hand is taken only by name."""
    return (
        Relations(connection, all_bets).named(names) if names else published_relations(connection, all_bets)
    )
