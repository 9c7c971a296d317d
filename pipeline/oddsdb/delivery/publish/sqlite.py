"""Publishing to an SQLite file.

Only a table's CREATE TABLE holds its comments and keys. To change them, the table is made anew.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count, filterfalse, pairwise

from duckdb import DuckDBPyConnection
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import OperationalError

from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import identifier, literal
from oddsdb.delivery.column_types import as_text, base_type, recast, survives
from oddsdb.delivery.publish.target import LOCK_WAIT_SECONDS, key_of, primary_key_of, run
from oddsdb.runtime.paths import user_path
from oddsdb.warehouse.reading.published import Column, Relation

_BATCH_ROWS = 20_000
# Readers are locked out from the moment that changes no longer fit in the cache.
_CACHE_KIB = 500_000

# The declared types. A decimal keeps its own, and any other type is TEXT.
_TYPES = {name: name for name in ("BOOLEAN", "INTEGER", "BIGINT", "DOUBLE", "DATE", "TIMESTAMP", "BLOB")} | {
    "TINYINT": "INTEGER",
    "UTINYINT": "INTEGER",
    "SMALLINT": "INTEGER",
    "USMALLINT": "INTEGER",
    "UINTEGER": "BIGINT",
    "FLOAT": "DOUBLE",
    "TIMESTAMP_S": "TIMESTAMP",
    "TIMESTAMP_MS": "TIMESTAMP",
    "TIMESTAMP_NS": "TIMESTAMP",
}
_WIDE_INTEGERS = ("UBIGINT", "HUGEINT", "UHUGEINT", "BIGNUM")

_FOREIGN_KEY = 'foreign key ("bet_id") references "bets" ("bet_id") deferrable initially deferred'
# Comments, strings and quoted names, in which commas and brackets mean nothing.
_QUOTED = re.compile(r"""/\*.*?\*/|--[^\n]*|'[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]""", re.S)


def _sql_comment(text: str) -> str:
    return f"/* {text.replace('*/', '* /')} */"


def _blanked(sql: str) -> str:
    return _QUOTED.sub(lambda quoted: " " * len(quoted[0]), sql)


def _parts_of(definition: str) -> list[str]:
    """The columns and constraints.

    >>> _parts_of('create table t (a /* x, y */ DECIMAL(3,1), primary key (a, b))')
    ['a /* x, y */ DECIMAL(3,1)', 'primary key (a, b)']
    """
    cuts, depth = [], 0
    for place, character in enumerate(_blanked(definition)):
        depth += character == "("
        if depth == 1 and character in "(,)":
            cuts.append(place)
        depth -= character == ")"
    return [definition[start + 1 : end].strip() for start, end in pairwise(cuts)]


def _is_generated(part: str) -> bool:
    return bool(re.search(r"\bas\s*\(", _blanked(part), re.I))


def _definition_of(connection: Connection, name: str) -> str:
    query = f"select sql from sqlite_master where type = 'table' and name = {literal(name)}"
    return str(run(connection, query).scalar_one())


def _create_table(connection: Connection, name: str, parts: Sequence[str]) -> None:
    body = ",\n  ".join(parts)
    run(connection, f"create table {identifier(name)} (\n  {body}\n)")


def _remake_table(connection: Connection, name: str, parts: Sequence[str], keep_rows: bool = False) -> None:
    """Its triggers stay, and so do the indexes whose columns do."""
    table = identifier(name)
    query = f"""
        select sql, (select json_group_array(lower(name)) from pragma_index_info(attached.name) where name not null)
        from sqlite_master as attached
        where tbl_name = {literal(name)} collate nocase and type != 'table' and sql is not null"""
    attached = run(connection, query).all()
    stored = run(connection, f"select name from pragma_table_info({literal(name)})").scalars()
    columns = ", ".join(map(identifier, stored))
    if keep_rows:
        run(connection, f"create temp table oddsdb_rows as select {columns} from {table}")
    run(connection, f"drop table {table}")
    _create_table(connection, name, parts)
    if keep_rows:
        run(connection, f"insert into {table} ({columns}) select * from temp.oddsdb_rows")
        run(connection, "drop table temp.oddsdb_rows")
    kept = set(run(connection, f"select lower(name) from pragma_table_xinfo({literal(name)})").scalars())
    for statement, indexed in attached:
        if kept.issuperset(json.loads(indexed)):
            run(connection, statement)


def sqlite_engine(file: str) -> Engine:
    path = user_path(file)
    if path.is_dir() or not path.parent.is_dir():
        raise OddsError(f"Cannot write {path}. Name a file in a folder that exists.")
    # Left to itself, the driver would begin the transaction only at the first INSERT or DELETE.
    arguments = {"timeout": LOCK_WAIT_SECONDS, "isolation_level": None}
    return create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool, connect_args=arguments)


def _mark(name: str) -> str:
    """Goes when the table goes, and fits no other name."""
    return _sql_comment(f"oddsdb publish created {name}, and may refill it.")


def fit_to_sqlite(source: DuckDBPyConnection, relation: Relation) -> Relation:
    """SQLite's numbers have 64 bits. A column with a value that needs more becomes text, and keeps every digit."""
    types = {}
    for column in relation.columns:
        if column.data_type in _WIDE_INTEGERS:
            types[column.name] = "BIGINT" if survives(source, relation, column, "BIGINT") else "VARCHAR"
        elif _may_outgrow_a_double(relation, column) and not survives(source, relation, column, "DOUBLE"):
            types[column.name] = "VARCHAR"
    return recast(relation, types)


def _may_outgrow_a_double(relation: Relation, column: Column) -> bool:
    """Our own decimals have at most 18 digits, and stay numbers: a published column never changes its type."""
    if base_type(column) != "DECIMAL":
        return False
    digits = int(column.data_type.removeprefix("DECIMAL(").partition(",")[0])
    return relation.is_users or digits > 18


def _readable(column: Column) -> str:
    """The column as a value that SQLite can hold."""
    value, kind = identifier(column.name), base_type(column)
    if kind == "DECIMAL":
        return f"{value}::double"
    if kind == "FLOAT":
        return f"{value}::varchar::double"  # A direct cast makes 0.10000000149 of 0.1.
    if kind == "TIMESTAMP WITH TIME ZONE":
        # SQLite's date functions read an offset only if it has minutes.
        return rf"regexp_replace({value}::varchar, '([+-]\d\d)$', '\1:00')"
    return as_text(column) if _TYPES.get(kind) in (None, "DATE", "TIMESTAMP") else value


def _with_nan_as_text(row: tuple[object, ...]) -> tuple[object, ...]:
    """SQLite would store NULL for NaN, the one value that differs from itself."""
    return tuple([value if value == value else "NaN" for value in row])


class SqliteTarget:
    def __init__(self, connection: Connection, source: DuckDBPyConnection) -> None:
        self._connection = connection
        self._source = source
        # With foreign keys on, a DELETE could cascade into a user's table.
        for statement in (
            "pragma foreign_keys = off",
            f"pragma cache_size = -{_CACHE_KIB}",
            "begin immediate",
        ):
            run(connection, statement)

    def ours(self) -> set[str]:
        tables = run(self._connection, "select name, sql from sqlite_master where type = 'table'")
        return {name for name, definition in tables if _mark(name) in definition}

    def exists(self, name: str) -> bool:
        query = f"select 1 from sqlite_master where name = {literal(name)} collate nocase"
        return bool(run(self._connection, query).scalar())

    def columns(self, name: str) -> dict[str, str]:
        query = f"select name, type from pragma_table_info({literal(name)})"
        return {row[0]: row[1] for row in run(self._connection, query)}

    def made_columns(self, name: str) -> set[str]:
        """Ours have a comment between the name and the type."""
        definition = _definition_of(self._connection, name)
        return {column for column in self.columns(name) if f"{identifier(column)} /* " in definition}

    def type_of(self, column: Column) -> str:
        return column.data_type if base_type(column) == "DECIMAL" else _TYPES.get(column.data_type, "TEXT")

    def _definition(self, column: Column) -> str:
        return f"{identifier(column.name)} {_sql_comment(column.description)} {self.type_of(column)}"

    def comment(self, name: str) -> str:
        after_mark = _definition_of(self._connection, name).partition(_mark(name))[2]
        return after_mark.partition("/* ")[2].partition(" */")[0]

    def bet_ids(self, name: str) -> set[str]:
        query = f"select distinct bet_id from {identifier(name)} where bet_id is not null"
        return set(run(self._connection, query).scalars())

    def _stored_parts(self, name: str) -> list[str]:
        return _parts_of(_definition_of(self._connection, name))

    def linked(self) -> set[str]:
        return {name for name in self.ours() if _FOREIGN_KEY in _definition_of(self._connection, name)}

    def unlink(self, name: str) -> None:
        parts = [part for part in self._stored_parts(name) if part != _FOREIGN_KEY]
        _remake_table(self._connection, name, parts, keep_rows=True)

    def link(self, names: Sequence[str]) -> None:
        for name in names:
            _remake_table(self._connection, name, [*self._stored_parts(name), _FOREIGN_KEY], keep_rows=True)

    def _parts(self, relation: Relation, columns: Sequence[Column], stored: Sequence[str] = ()) -> list[str]:
        """Of the `stored` parts, the foreign key stays, and the generated columns that the user added."""
        first, *rest = map(self._definition, columns)
        parts = ["\n  ".join([_mark(relation.name), _sql_comment(relation.comment), first]), *rest]
        parts += filter(_is_generated, stored)
        if key := primary_key_of(relation):
            parts.append(f"primary key ({', '.join(map(identifier, key))})")
        return parts + [_FOREIGN_KEY] * (_FOREIGN_KEY in stored)

    def create(self, relation: Relation) -> None:
        _create_table(self._connection, relation.name, self._parts(relation, relation.columns))

    def _working_views(self) -> set[str]:
        views = run(self._connection, "select name from sqlite_master where type = 'view'").scalars().all()
        working = set()
        for view in views:
            with suppress(OperationalError):
                run(self._connection, f"select * from {identifier(view)} limit 0").all()
                working.add(view)
        return working

    def empty(self, relation: Relation) -> None:
        columns = list(relation.columns)
        if not relation.is_users:
            # Ours keep their places, and new ones come last.
            places = {name: place for place, name in enumerate(self.columns(relation.name))}
            columns.sort(key=lambda column: places.get(column.name, len(places)))
        stored = self._stored_parts(relation.name)
        parts = self._parts(relation, columns, stored)
        if parts == stored:
            run(self._connection, f"delete from {identifier(relation.name)}")
            return
        views = self._working_views() if relation.is_users else set()
        _remake_table(self._connection, relation.name, parts)
        if broken := views - self._working_views():
            raise OddsError(
                f"Nothing was published: the view {min(broken)} uses a column that {relation.name} no longer has. "
                "Drop the view, and publish again."
            )

    def _plain_indexes(self, name: str, key: list[str]) -> list[str]:
        """Those on just these columns."""
        query = f'select name from pragma_index_list({literal(name)}) where not "unique" and not partial'
        columns = "select name from pragma_index_info({})"
        return [
            index
            for index in run(self._connection, query).scalars().all()
            if list(run(self._connection, columns.format(literal(index))).scalars()) == key
        ]

    def _drop_our_index(self, name: str, key: list[str]) -> None:
        """A primary key makes it needless."""
        for index in self._plain_indexes(name, key):
            if re.fullmatch(rf"{re.escape(name)}_key\d*", index):
                run(self._connection, f"drop index {identifier(index)}")

    def _index(self, name: str, key: list[str]) -> None:
        if self._plain_indexes(name, key):
            return
        free = next(filterfalse(self.exists, (f"{name}_key{n or ''}" for n in count())))
        run(
            self._connection,
            f"create index {identifier(free)} on {identifier(name)} ({', '.join(map(identifier, key))})",
        )

    def fill(self, relation: Relation) -> int:
        self._drop_our_index(relation.name, primary_key_of(relation))
        names = ", ".join(identifier(column.name) for column in relation.columns)
        places = ", ".join("?" * len(relation.columns))
        insert = f"insert into {identifier(relation.name)} ({names}) values ({places})"
        self._source.execute(relation.select(", ".join(map(_readable, relation.columns))))
        copied = 0
        while rows := self._source.fetchmany(_BATCH_ROWS):
            self._connection.exec_driver_sql(insert, list(map(_with_nan_as_text, rows)))
            copied += len(rows)
        if not relation.key_holds:
            self._index(relation.name, key_of(relation))
        return copied
