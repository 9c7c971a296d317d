"""What a database file remembers of its build: its stages, and which objects in it are ours."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field, fields, replace
from pathlib import PurePosixPath
from typing import Any

from duckdb import CatalogException, DuckDBPyConnection

from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import identifier, literal
from oddsdb.runtime.progress import note

# Raised when an older release could no longer rebuild a file safely.
FORMAT_VERSION = 2
PRIVATE = "Private to oddsdb; may change in any release."
BUILT_EARLIER = (
    "An earlier oddsdb built this database, and what it lacks is left out. Run `oddsdb build` to add it."
)

Row = tuple[Any, ...]

_SQL_KINDS = {"table": "table", "view": "view", "macro": "macro", "table_macro": "macro table"}
# Among the stages behind a table, this stands for the games of one that is made game by game. Such a table outlives a
# change of a game, and loses only that game's rows.
EACH_GAME = "each-game"


def outside_input(project_id: str) -> str:
    """Among the stages behind a table, this stands for a file or other input whose changes a build cannot see."""
    return f"outside:{project_id}"


@dataclass(frozen=True)
class Name:
    """Tables and views share one namespace and macros another. Letter case never matters."""

    schema: str
    name: str
    is_macro: bool = False

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}"


@dataclass(frozen=True)
class Owned:
    """An object that a build made. The comment tells it from a user's replacement of the same name."""

    schema: str
    name: str
    kind: str
    comment: str = PRIVATE
    # For a raw table, the stage that wrote it.
    stage: str | None = None
    # For a model that is a table, the stages behind it and a digest of them and its SQL. Our macros have the digest.
    inputs: str = ""
    fingerprint: str | None = None
    # For a table, its column names. With a column added, it holds a user's data.
    column_names: str | None = None

    def outlives(self, kept_stages: set[str]) -> bool:
        """Whether it is a macro of ours, or a table whose rows come from these stages alone."""
        if self.key.is_macro:
            return bool(self.fingerprint)
        stages = {self.stage} if self.stage else set(self.inputs.split())
        return bool(stages) and stages <= kept_stages

    @property
    def key(self) -> Name:
        return Name(self.schema, self.name, self.kind.endswith("macro"))

    @property
    def sql_name(self) -> str:
        return f"{_SQL_KINDS[self.kind]} {identifier(self.schema, self.name)}"


@dataclass(frozen=True)
class StoredStage:
    stage: str
    summary: str
    settings: str
    fingerprint: str
    format_version: int
    oddsdb_version: str
    duckdb_version: str
    project_fingerprint: str


@dataclass(frozen=True)
class StoredGame:
    """One id prefix, or a game without bets. `origin` is oddsdb, folder, package, or file for a paytable or slot."""

    game: str
    game_label: str
    family: str
    summary: str
    stage: str
    origin: str
    project_id: str = ""
    headline_variant: str | None = None
    # Joined by semicolons.
    synonyms: str | None = None

    @property
    def is_users_code(self) -> bool:
        return self.origin in ("folder", "package")


@dataclass(frozen=True)
class SqlFile:
    """A model, its YAML, or a file of macros, a check or a sheet. `kind` is the name of its folder."""

    kind: str
    path: str
    text: str
    # The game or topic that it belongs to. Empty for a user's models and sheets, and for what all games share.
    home: str = ""
    project_id: str = ""

    @property
    def stem(self) -> str:
        return PurePosixPath(self.path).stem.lower()

    @property
    def is_sql(self) -> bool:
        return self.path.lower().endswith(".sql")


@dataclass(frozen=True)
class Stored:
    """What the last build recorded. `files` is the user's SQL, so that the database needs none of their folders."""

    stages: dict[str, StoredStage] = field(default_factory=dict)
    games: list[StoredGame] = field(default_factory=list)
    files: list[SqlFile] = field(default_factory=list)


@dataclass(frozen=True)
class CatalogEntry:
    """A table, view or macro as DuckDB lists it, spelled as its maker spelled it. Each overload of a macro is one."""

    database: str
    schema: str
    name: str
    kind: str
    comment: str
    # For a table.
    column_names: str | None
    # For a macro.
    parameters: Sequence[str]

    @property
    def is_macro(self) -> bool:
        return self.kind.endswith("macro")

    @property
    def key(self) -> Name:
        return Name(self.schema.lower(), self.name.lower(), self.is_macro)

    @property
    def label(self) -> str:
        """What commands call it."""
        return self.name if self.schema == "main" else f"{self.schema}.{self.name}"


@dataclass(frozen=True)
class Inventory:
    """What a file holds, and whose each object is."""

    stored: Stored = field(default_factory=Stored)
    ours: dict[Name, Owned] = field(default_factory=dict)
    # Ours by the record, but dropped or replaced since.
    lost: list[Owned] = field(default_factory=list)
    # Those in `main` come first.
    hand_made: list[CatalogEntry] = field(default_factory=list)

    @property
    def theirs(self) -> dict[Name, str]:
        """The kind of every object that a user made."""
        return {made.key: made.kind for made in self.hand_made}


OBJECTS = Owned("raw", "oddsdb_objects", "table")
_OBJECTS_COLUMNS = "schema_name object_name kind comment stage inputs fingerprint column_names"
STAGES = Owned("raw", "oddsdb_stages", "table")
GAMES = Owned("raw", "oddsdb_games", "table")
# A view of GAMES. What reads it need not be rebuilt when a game without bets comes or goes.
BET_GAMES = Owned("raw", "oddsdb_bet_games", "view")
FILES = Owned("raw", "oddsdb_files", "table")

_TABLES_AND_VIEWS = """
    select database_name, schema_name, table_name as name, 'table' as kind, comment, column_names, [] as parameters
    from duckdb_tables() left join (
        select table_oid, string_agg(column_name, ' ' order by column_index) as column_names
        from duckdb_columns() where not internal and database_name = current_database() group by all
    ) using (table_oid)
    union all
    select database_name, schema_name, view_name, 'view', comment, null, [] from duckdb_views() where not internal
"""
_MACROS = """
    select database_name, schema_name, function_name, function_type, comment, null, parameters
    from duckdb_functions() where not internal
"""


def no_rows(columns: Mapping[str, str]) -> str:
    """SQL for an empty table with these columns and types."""
    return f"select {', '.join(f'null::{kind} as {name}' for name, kind in columns.items())} where false"


def as_far_as_built(connection: DuckDBPyConnection, table: Owned, columns: Mapping[str, str]) -> str:
    """SQL for a table that every build makes.

    A database from an earlier release is a partial build. What it lacks is left out, with a note: a missing column is
    NULL, and a missing table has no rows.
    """
    try:
        present = connection.sql(f"from {table.key}").columns
    except CatalogException:
        present = []
    if set(columns) <= set(present):
        return str(table.key)
    note(BUILT_EARLIER)
    return f"({no_rows(columns)} union all by name from {table.key})" if present else f"({no_rows(columns)})"


def raw_tables(connection: DuckDBPyConnection) -> set[str]:
    listed = "select table_name from duckdb_tables() where database_name = current_database() and schema_name = 'raw'"
    return {name for (name,) in connection.execute(listed).fetchall()}


def read_stored(connection: DuckDBPyConnection) -> Stored:
    tables = raw_tables(connection)

    def rows(table: Owned, columns: str = "*") -> list[Row]:
        query = f"select {columns} from {table.key}"
        return connection.execute(query).fetchall() if table.name in tables else []

    if (version := max((row[0] for row in rows(STAGES, "format_version")), default=0)) > FORMAT_VERSION:
        raise OddsError(
            f"The database has format version {version} and this oddsdb knows {FORMAT_VERSION}. Upgrade oddsdb."
        )
    return Stored(
        {row[0]: StoredStage(*row) for row in rows(STAGES)},
        [StoredGame(*row) for row in rows(GAMES)],
        [SqlFile(*row) for row in rows(FILES)],
    )


def read_inventory(connection: DuckDBPyConnection, *, macros: bool = True) -> Inventory:
    """Listing the `macros` takes half of the time. Without them, ours count as lost."""
    stored, recorded = read_stored(connection), []
    listed = connection.execute(f"""
        select * replace (coalesce(comment, '') as comment)
        from ({f"{_TABLES_AND_VIEWS} union all {_MACROS}" if macros else _TABLES_AND_VIEWS})
        where database_name = current_database()
        order by schema_name != 'main', lower(schema_name), lower(name), name, len(parameters)""")
    entries = [CatalogEntry(*row) for row in listed.fetchall()]
    marks = {entry.key: (entry.kind, entry.comment, entry.column_names) for entry in entries}
    if OBJECTS.key in marks:
        recorded = [Owned(*row) for row in connection.execute(f"from {OBJECTS.key}").fetchall()]
    ours = {
        owned.key: owned
        for owned in recorded
        if marks.get(owned.key) == (owned.kind, owned.comment, owned.column_names)
    }
    lost = [owned for owned in recorded if owned.key not in ours]
    return Inventory(stored, ours, lost, [entry for entry in entries if entry.key not in ours])


class Catalog:
    """Creates and drops our objects in the new file, and never touches anyone else's."""

    def __init__(self, connection: DuckDBPyConnection, inventory: Inventory) -> None:
        self.connection = connection
        self.ours = dict(inventory.ours)
        self.theirs = inventory.theirs
        connection.execute("create schema if not exists raw")

    def create(self, owned: Owned, definition: str) -> None:
        """Runs `create <kind> <name> <definition>`."""
        if theirs := self.theirs.get(owned.key):
            raise OddsError(
                f"The database has a {theirs.replace('_', ' ')} {owned.key} that you made or altered by hand. "
                "Rename or drop it, then build again. Nothing was changed."
            )
        kind = "macro" if owned.key.is_macro else owned.kind
        self.connection.execute(f"create {kind} {identifier(owned.schema, owned.name)} {definition}")
        self.connection.execute(f"comment on {owned.sql_name} is {literal(owned.comment)}")
        self.ours[owned.key] = owned

    def drop(self, objects: Iterable[Owned]) -> None:
        for owned in list(objects):
            self.connection.execute(f"drop {owned.sql_name}")
            del self.ours[owned.key]

    def create_table(self, table: Owned, columns: Mapping[str, str], rows: Iterable[Row] = ()) -> None:
        self.create(table, f"({', '.join(f'{name} {kind}' for name, kind in columns.items())})")
        self.insert(table, rows)

    def insert(self, table: Owned, rows: Iterable[Row]) -> None:
        """For the rows of bookkeeping. DuckDB takes a list for each column far sooner than it parses VALUES."""
        if columns := [list(column) for column in zip(*rows, strict=True)]:
            cells = ", ".join(["unnest(?)"] * len(columns))
            self.connection.execute(f"insert into {table.key} select {cells}", columns)

    def record(self, stored: Stored) -> None:
        for table, kind, rows in (
            (STAGES, StoredStage, list(stored.stages.values())),
            (GAMES, StoredGame, stored.games),
            (FILES, SqlFile, stored.files),
        ):
            types = {column.name: "integer" if column.type is int else "varchar" for column in fields(kind)}
            self.create_table(table, types, map(astuple, rows))

    def record_objects(self) -> None:
        self.create_table(OBJECTS, dict.fromkeys(_OBJECTS_COLUMNS.split(), "varchar"))
        for key, owned in self.ours.items():
            if owned.kind == "table":
                columns = self.connection.sql(f"from {identifier(key.schema, key.name)}").columns
                self.ours[key] = replace(owned, column_names=" ".join(columns))
        self.insert(OBJECTS, sorted(map(astuple, self.ours.values()), key=lambda row: row[:3]))
