"""Writes docs/data-dictionary.md from a built database: `python -m oddsdb.delivery.dictionary_page`."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, takewhile
from statistics import mode

from oddsdb.core.words import sentences
from oddsdb.runtime.paths import StrPath
from oddsdb.warehouse.models.dictionary import entries_on_request
from oddsdb.warehouse.models.project import load_project
from oddsdb.warehouse.reading.connections import reading
from oddsdb.warehouse.reading.published import Column, Relation, published_relations

_HEAD = """# Data dictionary

Generated from `data_dictionary` by `make docs`. `oddsdb describe NAME` prints the same.
Ratios are unscaled: 0.01 is 1%. Columns in bold identify a row.
A column that several tables have is defined once, under [shared columns](#shared-columns).
"""


def _cell(text: str) -> str:
    return text.replace("|", "\\|").replace("*", "\\*")


def _shared_columns(relations: list[Relation]) -> dict[str, Column]:
    """Those of several relations, each with its commonest type and the opening that its descriptions share."""
    uses = defaultdict(list)
    for relation in relations:
        for column in relation.columns:
            uses[column.name].append(column)
    shared = {}
    for name, columns in sorted(uses.items()):
        side_by_side = zip(*(sentences(column.description) for column in columns), strict=False)
        common = [said[0] for said in takewhile(lambda said: len(set(said)) == 1, side_by_side)]
        if len(columns) > 1 and common:
            shared[name] = Column(name, mode(c.data_type for c in columns), description=" ".join(common))
    return shared


def _name(column: Column) -> str:
    return f"**`{column.name}`**" if column.is_key else f"`{column.name}`"


def _table(columns: list[Column]) -> list[str]:
    rows = [f"| {_name(column)} | {column.data_type} | {_cell(column.description)} |" for column in columns]
    return ["\n| Column | Type | Meaning |\n|---|---|---|", *rows] if rows else []


def _section(relation: Relation, shared: dict[str, Column]) -> list[str]:
    """A shared column gets a row only for what is particular to it here."""
    only_named, with_rows = [], []
    for column in relation.columns:
        if not (usual := shared.get(column.name)):
            with_rows.append(column)
        elif (column.description, column.data_type) == (usual.description, usual.data_type):
            only_named.append(_name(column))
        else:
            particular = column.description.removeprefix(usual.description)
            with_rows.append(replace(column, description=f"[Shared](#shared-columns).{particular}"))
    named = [f"\n[Shared columns](#shared-columns): {', '.join(only_named)}."] if only_named else []
    return [f"\n## {relation.name}\n", relation.description, *named, *_table(with_rows)]


def _on_request(built: set[str]) -> Iterator[Relation]:
    for name, group in groupby(entries_on_request(load_project(), built), lambda entry: entry.object_name):
        entries = list(group)
        columns = (
            Column(str(e.column_name), str(e.data_type), bool(e.is_key), e.description) for e in entries
        )
        yield Relation(name, entries[0].object_description, tuple(columns), name, "")


def dictionary_page(db: StrPath | None = None) -> str:
    with reading(db) as connection:
        relations = published_relations(connection)
        macros = connection.sql("""
            select signature, description, example, example_result
            from raw.oddsdb_dictionary where signature is not null order by object_name
        """).fetchall()
    relations += _on_request({relation.name for relation in relations})
    shared = _shared_columns(relations)
    links = [f"[{relation.name}](#{relation.name})" for relation in relations]
    links += ["[shared columns](#shared-columns)", *(["[macros](#macros)"] if macros else [])]
    lines = [_HEAD, " · ".join(links)]
    for relation in relations:
        lines += _section(relation, shared)
    lines += ["\n## Shared columns", *_table(list(shared.values()))]
    if macros:
        lines.append("\n## Macros\n\n| Macro | Meaning | Example | Gives |\n|---|---|---|---|")
        for signature, description, example, result in macros:
            lines.append(f"| `{signature}` | {_cell(description)} | `{example}` | {result} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(dictionary_page().encode())
