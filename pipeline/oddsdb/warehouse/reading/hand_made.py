"""The tables, views and macros that a user made by hand, as DuckDB's catalog describes them."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from oddsdb.core.sqltext import identifier
from oddsdb.warehouse.catalog import Name, read_state

_OBJECTS = """
    select database_name, schema_name, name, kind, coalesce(comment, ''), parameters from (
        select database_name, schema_name, table_name as name, 'table' as kind, comment, []::text[] as parameters
        from duckdb_tables()
        union all
        select database_name, schema_name, view_name, 'view', comment, [] from duckdb_views() where not internal
        union all
        select database_name, schema_name, function_name, function_type, comment, parameters
        from duckdb_functions() where not internal
    )
    where database_name = current_database()
    order by schema_name != 'main', lower(schema_name), lower(name), name, len(parameters)
"""


@dataclass(frozen=True)
class HandMade:
    """Names are spelled as the user spelled them. A macro with overloads is one of these for each."""

    database: str
    schema: str
    name: str
    kind: str
    comment: str
    parameters: Sequence[str]

    @property
    def is_macro(self) -> bool:
        return self.kind.endswith("macro")

    @property
    def label(self) -> str:
        """What commands call it."""
        return self.name if self.schema == "main" else f"{self.schema}.{self.name}"

    @property
    def sql_name(self) -> str:
        # Without the database, a schema that is named like the file would be ambiguous.
        return identifier(self.database, self.schema, self.name)

    @property
    def spellings(self) -> list[str]:
        """The label, and the ways to write the name in SQL."""
        schemas = [f"{self.schema}.", f"{identifier(self.schema)}."] + [""] * (self.schema == "main")
        return [schema + name for schema in schemas for name in (self.name, identifier(self.name))]


def hand_made_objects(connection: DuckDBPyConnection) -> list[HandMade]:
    """Those in `main` come first."""
    if not (theirs := read_state(connection).theirs):
        return []
    found = (HandMade(*row) for row in connection.execute(_OBJECTS).fetchall())
    return [made for made in found if Name(made.schema.lower(), made.name.lower(), made.is_macro) in theirs]


def find_hand_made(objects: Sequence[HandMade], name: str) -> HandMade | None:
    """The first with this exact name, or else with it in any letter case."""
    exact = [made for made in objects if name in made.spellings]
    loose = [made for made in objects if name.strip().lower() in map(str.lower, made.spellings)]
    return next(iter(exact + loose), None)
