"""Descriptions and a data dictionary that are true of a copy, which has fewer rows and relations, and no macros."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from duckdb import DuckDBPyConnection

from oddsdb.core.sqltext import literal
from oddsdb.core.words import sentences
from oddsdb.warehouse.reading.published import FEATURED_REMARK, Column, Relation

DICTIONARY = "data_dictionary"
_DICTIONARY_KEY = ("object_name", "column_name")
_ABOUT_DICTIONARY = "One row per column of the tables in this copy, with its meaning."
_UNUSED = "Always NULL in this copy."
# The dictionary's columns whose meanings in the file speak of macros.
_ABOUT_DICTIONARY_COLUMNS = {
    "object_name": "The name of a table.",
    "object_type": "What the object is: in this copy, always table.",
    "description": "What this row's column means.",
    "object_description": "What one row of the table is.",
    "signature": _UNUSED,
    "example": _UNUSED,
    "example_result": _UNUSED,
}


def is_dictionary(relation: Relation) -> bool:
    return relation.name == DICTIONARY and not relation.is_users


def without_mentions(text: str, absent: Collection[str]) -> str:
    """Drops what is said about things that the copy lacks. The first sentence defines, and must stay.

    >>> without_mentions("The edge. edge_at gives any other.", {"edge_at"})
    'The edge.'
    >>> without_mentions("A sum of bet_outcomes.", {"bet_outcomes"})
    'A sum of bet_outcomes (in the DuckDB file).'
    """
    first, *rest = sentences(text)
    first = re.sub(r"\w+", lambda word: word[0] + " (in the DuckDB file)" * (word[0] in absent), first)
    kept = [s for s in rest if not any(word in absent for word in re.findall(r"\w+", s))]
    return " ".join([first, *kept])


def _of_featured_rows(text: str) -> str:
    """
    >>> _of_featured_rows("One row per bet of every game. A bet is a stake. Filter on is_featured.")
    'One row per featured bet. A bet is a stake.'
    """
    first, *rest = sentences(text)
    first = re.sub(r"\b(per|every) bet\b( of every game)?", r"\1 featured bet", first)
    return " ".join([first, *(s for s in rest if not re.search(r"is_featured|(every|all) bets?\b", s))])


def _dictionary_column(column: Column) -> Column:
    meaning = re.sub(r" NULL for a macro\.|,? and for a macro", "", column.description)
    meaning = _ABOUT_DICTIONARY_COLUMNS.get(column.name, meaning)
    return replace(column, is_key=column.name in _DICTIONARY_KEY, description=meaning)


def _described(relation: Relation, absent: Collection[str]) -> Relation:
    """What users wrote stays as they wrote it."""
    if relation.is_users:
        return relation
    if is_dictionary(relation):
        columns = tuple(map(_dictionary_column, relation.columns))
        return replace(relation, description=_ABOUT_DICTIONARY, columns=columns)
    text = _of_featured_rows(relation.description) if relation.featured_only else relation.description
    columns = tuple(
        replace(c, description=without_mentions(c.description.replace(" macro,", ""), absent))
        for c in relation.columns
    )
    return replace(relation, description=without_mentions(text, absent), columns=columns)


def absent_names(connection: DuckDBPyConnection, present: Collection[str]) -> set[str]:
    """A name without an underscore may be a plain word, and one that a column has may mean the column."""
    names = connection.execute("""
        select object_name from raw.oddsdb_dictionary where contains(object_name, '_')
        except select column_name from raw.oddsdb_dictionary""").fetchall()
    return {name for (name,) in names if name not in present}


def _with_rows_for(dictionary: Relation, tables: Sequence[Relation]) -> Relation:
    entries = ", ".join(
        f"({', '.join(map(literal, (table.name, table.comment, column.name, column.description)))}, {column.is_key})"
        for table in tables
        for column in table.columns
    )
    source = f"""(
        select file.* replace (
            'table' as object_type, here.comment as object_description,
            here.meaning as description, here.is_key as is_key
        )
        from (from {dictionary.source}) as file
        join (values {entries}) as here (object_name, comment, column_name, meaning, is_key)
            on here.object_name = file.object_name and here.column_name = file.column_name
    )"""
    return replace(dictionary, source=source)


def as_left(relation: Relation, comment: str, columns: Collection[str]) -> Relation:
    """A relation as an earlier publish left it on the server."""
    return replace(
        relation,
        columns=tuple(column for column in relation.columns if column.name in columns),
        featured_only=comment.endswith(FEATURED_REMARK),
    )


def described_as_copy(
    connection: DuckDBPyConnection, relations: Sequence[Relation], beside: Sequence[Relation] = ()
) -> list[Relation]:
    """The relations as a copy describes them. `beside` are those that the copy holds already."""
    absent = absent_names(connection, {relation.name for relation in (*relations, *beside)})
    tables = [_described(relation, absent) for relation in (*relations, *beside)]
    return [_with_rows_for(r, tables) if is_dictionary(r) else r for r in tables[: len(relations)]]
