"""Describes everything published: as column comments, and as the rows of `data_dictionary`."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import reduce
from typing import NamedTuple

from oddsdb.core.errors import CheckError
from oddsdb.core.sqltext import identifier, literal
from oddsdb.core.words import label_of
from oddsdb.warehouse.catalog import Catalog, Owned
from oddsdb.warehouse.models.display import CONVENTIONS, Display
from oddsdb.warehouse.models.project import Macro, Model, Project
from oddsdb.warehouse.models.templates import referenced_models
from oddsdb.warehouse.plugins.blame import BlamedError

ENTRIES = Owned("raw", "oddsdb_dictionary", "table")
RELATIONS = Owned("raw", "oddsdb_relations", "table")
TOPICS = Owned("raw", "oddsdb_topics", "table")

# By the folder of the SQL. Every other folder is a game's.
_TOPICS = {
    "bets": ("Bets", 1),
    "risk": ("Risk", 2),
    "": ("Chances and odds", 3),
    "about": ("This database", 6),
}
AMONG_THE_GAMES = 4
_USERS_TOPIC = ("Your models", 5)

# The types that every BI driver reads.
_PORTABLE = re.compile(r"BOOLEAN|INTEGER|BIGINT|DOUBLE|VARCHAR|DATE|TIMESTAMP|DECIMAL\((\d|1[0-8]),\d+\)")


class Entry(NamedTuple):
    object_name: str
    object_type: str
    object_description: str
    description: str
    column_name: str | None = None
    column_order: int | None = None
    data_type: str | None = None
    is_key: bool | None = None
    signature: str | None = None
    example: str | None = None
    example_result: str | None = None
    display_format: str | None = None
    is_summable: bool | None = None
    sort_column: str | None = None

    def shown_by(self, display: Display, columns: Collection[str]) -> "Entry":
        """A column's entry with its last three fields, given the columns of its relation."""
        name, data_type = str(self.column_name), str(self.data_type)
        return self._replace(
            display_format=display.format_of(name, data_type),
            is_summable=display.is_summable(name, data_type),
            sort_column=display.sort_column(name, columns),
        )


ENTRY_COLUMNS = dict.fromkeys(Entry._fields, "varchar") | {
    "column_order": "integer",
    "is_key": "boolean",
    "is_summable": "boolean",
}
TOPIC_COLUMNS = {
    "object_name": "varchar",
    "topic": "varchar",
    "topic_order": "integer",
    "is_users": "boolean",
}


def create_tables(catalog: Catalog) -> None:
    """They exist before the models, since `data_dictionary` is one and describes itself."""
    catalog.create_table(ENTRIES, ENTRY_COLUMNS)
    catalog.create_table(
        RELATIONS, {"object_name": "varchar", "order_by": "varchar", "featured_only": "boolean"}
    )
    catalog.create_table(TOPICS, TOPIC_COLUMNS)


def _users_meanings(
    model: Model, columns: Mapping[str, Mapping[str, str]], project: Project
) -> dict[str, str]:
    """A user's column has our meaning only if a model of ours behind theirs has that column."""
    terms = dict(project.users_glossary)
    for place in referenced_models(model, project):
        parent = project.models[place.name]
        meanings = _users_meanings(parent, columns, project) if parent.is_users else project.glossary
        terms = {name: meanings[name] for name in columns.get(parent.name, ()) if name in meanings} | terms
    return terms | model.notes


def _meanings(model: Model, columns: Mapping[str, Mapping[str, str]], project: Project) -> dict[str, str]:
    own = columns[model.name]
    charted = map(str, model.chart.values()) if isinstance(model.chart, dict) else ()
    if strangers := {*model.key, *model.notes, *charted} - own.keys():
        gist = f"The YAML of {model.name} names the column {min(strangers)}, which it lacks."
        raise BlamedError(*model.described_at, gist) if model.is_users else CheckError(gist)
    if model.is_users:
        known = _users_meanings(model, columns, project)
        return {column: known.get(column, "Not described.") for column in own}
    for column, data_type in own.items():
        if column not in project.glossary:
            raise CheckError(f"The column {model.name}.{column} is undescribed. Add it to the glossary.")
        if not _PORTABLE.fullmatch(data_type):
            raise CheckError(
                f"The column {model.name}.{column} is a {data_type}, which BI tools misread. Cast it."
            )
    return {column: f"{project.glossary[column]} {model.notes.get(column, '')}".strip() for column in own}


def _column_entries(
    model: Model, columns: Mapping[str, Mapping[str, str]], project: Project
) -> Iterator[Entry]:
    for order, (column, meaning) in enumerate(_meanings(model, columns, project).items(), 1):
        data_type, is_key = columns[model.name][column], column in model.key
        yield Entry(model.name, model.kind, model.description, meaning, column, order, data_type, is_key)


def entries_on_request(project: Project, built: Collection[str]) -> list[Entry]:
    """The rows that the dictionary lacks until a stage on request is built. Each says how to get it."""
    return [
        entry._replace(
            object_description=f"On request, by `oddsdb build {model.on_request}`: {model.description}"
        )
        for model in project.models.values()
        if model.on_request and model.schema == "main" and model.name not in built
        for entry in _column_entries(model, {model.name: model.column_types}, project)
    ]


def _topic(part: Model | Macro, game_labels: Mapping[str, str]) -> tuple[str, int]:
    """What `describe` lists it under, and that topic's place."""
    if part.is_users and not part.home:
        return _USERS_TOPIC
    return _TOPICS.get(part.home, (game_labels.get(part.home, label_of(part.home)), AMONG_THE_GAMES))


def describe_published(catalog: Catalog, project: Project, game_labels: Mapping[str, str]) -> None:
    """Fails on a published column of ours that has no description or an unportable type."""
    models = [m for m in project.models.values() if m.schema == "main" and m.place in catalog.ours]
    macros = [m for m in project.macros.values() if m.schema == "main" and m.place in catalog.ours]
    columns: dict[str, dict[str, str]] = {}
    comments: dict[tuple[str, str | None], str | None] = {}
    for table, column, data_type, comment in catalog.connection.sql("""
        select table_name, column_name, data_type, comment from duckdb_columns()
        where database_name = current_database() and schema_name = 'main' order by table_name, column_index
    """).fetchall():
        columns.setdefault(table, {})[column] = data_type
        comments[table, column] = comment

    display = reduce(Display.before, [*project.displays, CONVENTIONS])
    entries = [
        entry.shown_by(display, columns[model.name])
        for model in models
        for entry in _column_entries(model, columns, project)
    ]
    for model in models:
        if model.on_request and list(model.column_types.items()) != list(columns[model.name].items()):
            raise CheckError(
                f"The YAML of {model.name} must list its columns and types: {columns[model.name]}."
            )
    for entry in entries:
        if comments[entry.object_name, entry.column_name] != entry.description:
            column = identifier("main", entry.object_name, str(entry.column_name))
            catalog.connection.execute(f"comment on column {column} is {literal(entry.description)}")
    for macro in macros:
        entry = Entry(macro.name, macro.kind, macro.description, macro.description, signature=macro.signature)
        entries.append(entry._replace(example=macro.example, example_result=macro.example_result))
    catalog.insert(ENTRIES, entries)
    catalog.insert(RELATIONS, ((model.name, model.order_by, model.featured_only) for model in models))
    parts: list[Model | Macro] = [*models, *macros]
    catalog.insert(
        TOPICS,
        {part.name: (part.name, *_topic(part, game_labels), part.is_users) for part in parts}.values(),
    )
