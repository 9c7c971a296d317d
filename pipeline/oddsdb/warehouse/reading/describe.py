"""What the tables, columns and macros of a database mean."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import IntEnum

import polars as pl
from duckdb import DuckDBPyConnection

from oddsdb.core.errors import OddsError
from oddsdb.runtime.paths import StrPath
from oddsdb.warehouse.catalog import CatalogEntry
from oddsdb.warehouse.models.dictionary import ENTRY_COLUMNS, Entry, entries_on_request
from oddsdb.warehouse.models.display import CONVENTIONS
from oddsdb.warehouse.models.project import load_project
from oddsdb.warehouse.reading.connections import not_built_yet, reading
from oddsdb.warehouse.reading.published import (
    Relations,
    dictionary_entries,
    find_hand_made,
    hand_made_relation,
    plain_name,
    topics,
)

# The columns of `data_dictionary`, in its order.
_COLUMNS = """object_name object_type column_name column_order data_type is_key description object_description
    signature example example_result display_format is_summable sort_column"""
_TYPES = {"varchar": pl.String, "integer": pl.Int32, "boolean": pl.Boolean}


class Match(IntEnum):
    """Where a search found its words, the most relevant place first."""

    OBJECT_NAME = 1
    COLUMN_NAME = 2
    OBJECT_DESCRIPTION = 3
    COLUMN_DESCRIPTION = 4


@dataclass(frozen=True)
class Answer:
    entries: list[Entry]
    # If no name was exact, where the search matched each entry.
    matches: list[Match] = field(default_factory=list)

    def frame(self) -> pl.DataFrame:
        schema = {name: _TYPES[kind] for name, kind in ENTRY_COLUMNS.items()}
        return pl.DataFrame(list(map(tuple, self.entries)), schema, orient="row").select(_COLUMNS.split())


def _hand_made_entries(connection: DuckDBPyConnection, made: CatalogEntry) -> list[Entry]:
    """The rows that the dictionary would have for it."""
    entry = Entry(made.label, made.kind, made.comment, made.comment)
    if made.is_macro:
        return [entry._replace(signature=f"{made.label}({', '.join(made.parameters)})")]
    columns = hand_made_relation(connection, made).columns
    return [
        entry._replace(
            description=column.description,
            column_name=column.name,
            column_order=order,
            data_type=column.data_type,
            is_key=column.is_key,
        ).shown_by(CONVENTIONS, [each.name for each in columns])
        for order, column in enumerate(columns, 1)
    ]


def _entries_of_object(
    connection: DuckDBPyConnection, relations: Relations, published: list[Entry], name: str
) -> list[Entry]:
    """A relation and a macro can share a name, and then both are given."""
    entries = [entry for entry in published if entry.object_name.lower() == plain_name(name)]
    made, relation = find_hand_made(relations.hand_made, name), relations.find(name)
    if made and relation and relation.is_users:
        entries = _hand_made_entries(connection, made) + [entry for entry in entries if entry.signature]
    for overload in relations.hand_made_macros:
        if find_hand_made([overload], name):
            entries += _hand_made_entries(connection, overload)
    return entries


def _entries_of_column(entries: list[Entry], wanted: str) -> list[Entry]:
    columns = [entry for entry in entries if entry.column_name]
    qualified = [entry for entry in columns if f"{entry.object_name}.{entry.column_name}".lower() == wanted]
    return qualified or [entry for entry in columns if str(entry.column_name).lower() == wanted]


def _mentions(text: str | None, words: str) -> bool:
    """Whether each of the words starts a word of the text. One with an underscore is a name, and must be whole.

    >>> [_mentions("risk_of_ruin", words) for words in ("ruin", "rui risk", "uin", "of_ruin", "of_rui")]
    [True, True, False, True, False]
    """
    start, end = r"(?<![^\W_])", r"(?![^\W_])"
    patterns = [start + re.escape(word) + (end if "_" in word else "") for word in words.split()]
    return bool(patterns) and all(re.search(pattern, text or "", re.IGNORECASE) for pattern in patterns)


def _search(entries: Iterable[Entry], words: str) -> Answer:
    found = []
    for entry in entries:
        texts = (entry.object_name, entry.column_name, entry.object_description, entry.description)
        if places := [place for place, text in zip(Match, texts, strict=True) if _mentions(text, words)]:
            found.append((places[0], entry))
    # Among equal matches, tables and views come before macros.
    found.sort(key=lambda hit: (hit[0], hit[1].signature is not None))
    return Answer([entry for _, entry in found], [place for place, _ in found])


def look_up(name: str, db: StrPath | None) -> Answer:
    """Takes the name for that of an object, then of a column, and at last for words to search for."""
    name = name.strip().removesuffix("()") if name.strip().endswith("()") else name
    wanted = plain_name(name)
    with reading(db) as connection:
        published, relations = dictionary_entries(connection), Relations(connection)
        published += entries_on_request(load_project(), {entry.object_name for entry in published})
        of_object = _entries_of_object(connection, relations, published, name)
        if entries := of_object or _entries_of_column(published, wanted):
            return Answer(entries)
        theirs = []
        for made in relations.hand_made + relations.hand_made_macros:
            with suppress(OddsError):  # One broken view must not stop every search.
                theirs += _hand_made_entries(connection, made)
    if entries := _entries_of_column(theirs, wanted):
        return Answer(entries)
    if error := not_built_yet(wanted):
        raise error
    answer = _search(published + theirs, wanted)
    if not answer.entries:
        close = get_close_matches(wanted[:80], {entry.object_name for entry in published + theirs})
        hint = f"Did you mean {' or '.join(close)}?" if close else "`oddsdb describe` lists what there is."
        raise OddsError(f"Nothing matches {name.strip()[:80]!r} in any table, column or macro. {hint}")
    return answer


def _listing(db: StrPath | None) -> pl.DataFrame:
    with reading(db) as connection:
        topic_of = topics(connection)
        objects = connection.execute("""
            select distinct object_name, object_type, object_description, signature, example
            from raw.oddsdb_dictionary order by object_type like '%macro', object_name
        """).fetchall()
    for entry in entries_on_request(load_project(), topic_of.keys()):
        if entry.column_order == 1:
            objects.append((entry.object_name, entry.object_type, entry.object_description, None, None))
            topic_of[entry.object_name] = "On request"
    columns = ("object_name", "object_type", "object_description", "signature", "example", "topic")
    rows = [(*row, topic_of.get(row[0])) for row in objects]
    order = pl.col("topic").cast(pl.Enum(list(dict.fromkeys(topic_of.values()))))
    return pl.DataFrame(rows, dict.fromkeys(columns, pl.String), orient="row").sort(
        order, maintain_order=True
    )


def hand_made_tables(db: StrPath | None) -> list[CatalogEntry]:
    """The user's own tables and views, which are not published."""
    with reading(db) as connection:
        return Relations(connection).hand_made


def describe(name: str | None = None, db: StrPath | None = None) -> pl.DataFrame:
    """Lists what is published, by topic, or gives the `data_dictionary` rows of one name.

    The name is that of a relation, a macro, a column, or `relation.column`, whether ours or made by hand.
    Anything else is searched for in names and descriptions, and the most relevant rows come first.
    """
    return _listing(db) if name is None else look_up(name, db).frame()
