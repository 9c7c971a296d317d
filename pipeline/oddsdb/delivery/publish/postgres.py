"""Publishing to PostgreSQL, by COPY.

Tables are refilled by DELETE. Swapping in a new table would leave users' views and grants on the old one, and
TRUNCATE would lock dashboards out and then show an empty table to any whose snapshot is older than the commit.
Nothing is altered that is right already, since ALTER TABLE keeps readers waiting until the commit.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple
from zlib import crc32

from duckdb import DuckDBPyConnection
from sqlalchemy import Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import IntegrityError

from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import identifier, literal
from oddsdb.delivery.publish.postgres_rows import COLUMN_LEDGER, LEDGER, LONGEST_NAME, csv_chunks, server_type
from oddsdb.delivery.publish.target import LOCK_WAIT_SECONDS, key_of, primary_key_of, run
from oddsdb.delivery.selection import BETS
from oddsdb.runtime.progress import note
from oddsdb.warehouse.reading.published import Column, Relation

DEFER_THE_KEY = "Drop the key, or make it ON DELETE NO ACTION DEFERRABLE INITIALLY DEFERRED."

_FOREIGN_KEY = "oddsdb_bet_id"
_OUR_KEY = "Declared by oddsdb publish."
# A regclass tells our table from a later one of the same name, and survives a dump and restore.
_LEDGER_COMMENT = "The tables that oddsdb publish created, and may refill."
# Made only once a user's own relation is published.
_COLUMN_LEDGER_COMMENT = (
    "The columns that oddsdb publish made for your own relations, and may change or drop."
)


def postgres_engine(options: Mapping[str, str], schema: str) -> Engine:
    if not 0 < len(schema.encode(errors="replace")) <= LONGEST_NAME or not schema.isprintable():
        raise OddsError(
            f"A schema's name is 1 to {LONGEST_NAME} bytes of text. Choose another with --schema."
        )
    defaults = {
        "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", "15"),
        "fallback_application_name": "oddsdb",
        "keepalives_idle": "30",
    }
    return create_engine(
        "postgresql+psycopg://",
        # pgbouncer would hand a prepared statement's name on to the next client.
        connect_args={**defaults, **options, "client_encoding": "utf8", "prepare_threshold": None},
        poolclass=NullPool,
        # A publish that has waited for another must see what that one committed.
        isolation_level="READ COMMITTED",
    )


class _Index(NamedTuple):
    name: str
    columns: list[str]
    is_primary: bool
    # Whether it has the name that PostgreSQL gives to the plain index that we create.
    is_plain: bool
    # The name of its constraint, if that is a primary key that we declared.
    our_key: str | None


class PostgresTarget:
    def __init__(self, connection: Connection, schema: str, source: DuckDBPyConnection) -> None:
        self._connection = connection
        self._schema = schema
        self._source = source
        self._ledger = identifier(schema, LEDGER)
        self._created: set[str] = set()
        self._enter()

    def _run(self, statement: str) -> None:
        run(self._connection, statement)

    def _value(self, query: str) -> object:
        return run(self._connection, query).scalar()

    def _table(self, name: str) -> str:
        return identifier(self._schema, name)

    def _oid(self, name: str) -> str:
        return f"to_regclass({literal(self._table(name))})"

    def _enter(self) -> None:
        """Takes the schema's lock, and makes the schema and the ledger if they are missing."""
        self._run("set local standard_conforming_strings = on; set local intervalstyle = postgres")
        # A policy would let DELETE skip rows in silence. With this, the server refuses and says why.
        self._run("set local row_security = off")
        # One sort in memory, which sees that the rows are in order. A small sample suffices for first statistics.
        self._run("""
            set local maintenance_work_mem = '256MB'; set local max_parallel_maintenance_workers = 0;
            set local default_statistics_target = 20""")
        if self._value("show lock_timeout") == "0":
            self._run(f"set local lock_timeout = '{LOCK_WAIT_SECONDS}s'")
        lock = crc32(b"oddsdb") << 31 | crc32(self._schema.encode()) >> 1
        if not self._value(f"select pg_try_advisory_xact_lock({lock})"):
            note("Waiting for another publish to this schema.")
            self._run(f"select pg_advisory_xact_lock({lock})")
        # IF NOT EXISTS would need the right to create schemas even where this one exists.
        if not self._value(f"select true from pg_namespace where nspname = {literal(self._schema)}"):
            self._run(f"create schema {identifier(self._schema)}")
        if not self.exists(LEDGER):
            self._run(
                f"create table {self._ledger} (table_name text primary key, table_id regclass not null)"
            )
            self._run(f"comment on table {self._ledger} is {literal(_LEDGER_COMMENT)}")
        elif self.columns(LEDGER) != {"table_name": "text", "table_id": "regclass"}:
            raise OddsError(f"oddsdb did not create {LEDGER}. Rename it, or choose another --schema.")
        # Nobody can now replace a table between the look at its owner and the DELETE. Readers are not held up.
        if ours := sorted(self.ours()):
            self._run(f"lock table {', '.join(map(self._table, ours))} in row exclusive mode")

    def ours(self) -> set[str]:
        query = f"""
            select table_name from {self._ledger}
            join pg_class on pg_class.oid = table_id and relname = table_name
            join pg_namespace on pg_namespace.oid = relnamespace and nspname = {literal(self._schema)}"""
        return set(run(self._connection, query).scalars())

    def exists(self, name: str) -> bool:
        return bool(
            self._value(f"""
                select true from pg_class join pg_namespace on pg_namespace.oid = relnamespace
                where nspname = {literal(self._schema)} and relname = {literal(name)}""")
        )

    def columns(self, name: str) -> dict[str, str]:
        query = f"""
            select attname, format_type(atttypid, atttypmod) from pg_attribute
            where attrelid = {self._oid(name)} and attnum > 0 and not attisdropped and attgenerated = ''"""
        return {row[0]: row[1] for row in run(self._connection, query)}

    def made_columns(self, name: str) -> set[str]:
        if not self.exists(COLUMN_LEDGER):
            return set()
        query = f"select column_name from {self._table(COLUMN_LEDGER)} where table_name = {literal(name)}"
        return set(run(self._connection, query).scalars())

    def comment(self, name: str) -> str:
        return str(self._value(f"select obj_description({self._oid(name)}, 'pg_class')") or "")

    def bet_ids(self, name: str) -> set[str]:
        query = f"select distinct bet_id from {self._table(name)} where bet_id is not null"
        return set(run(self._connection, query).scalars())

    def linked(self) -> set[str]:
        query = f"""
            select table_name from {self._ledger}
            join pg_constraint on conrelid = table_id and conname = {literal(_FOREIGN_KEY)}"""
        return set(run(self._connection, query).scalars()) & self.ours()

    def unlink(self, name: str) -> None:
        self._run(f"alter table {self._table(name)} drop constraint {_FOREIGN_KEY}")

    def link(self, names: Sequence[str]) -> None:
        """The keys are deferred, so that `bets` can be emptied and refilled under them."""
        if self.linked():
            # A table cannot be altered while checks of its rows are pending.
            self._run(f"set constraints {self._table(_FOREIGN_KEY)} immediate")
        for name in names:
            self._run(f"""
                alter table {self._table(name)} add constraint {_FOREIGN_KEY}
                foreign key (bet_id) references {self._table(BETS)} (bet_id) deferrable initially deferred""")

    def _indexes(self, table: str) -> list[_Index]:
        query = f"""
            select
                indexrelid::regclass::text,
                array(
                    select attname::text from unnest(indkey) with ordinality as k (attnum, place)
                    join pg_attribute using (attnum) where attrelid = indrelid order by place
                ),
                indisprimary,
                not indisunique and relname ~ '_idx[0-9]*$',
                (
                    select conname from pg_constraint
                    where conindid = indexrelid and obj_description(oid, 'pg_constraint') = {literal(_OUR_KEY)}
                )
            from pg_index join pg_class on pg_class.oid = indexrelid
            where indrelid = {literal(table)}::regclass and indpred is null"""
        return [_Index(*row) for row in run(self._connection, query)]

    def _drop_outdated_key(self, table: str, key: list[str]) -> None:
        for index in self._indexes(table):
            if index.our_key and index.columns != key:
                nullable = ", ".join(
                    f"alter column {identifier(name)} drop not null" for name in index.columns
                )
                self._run(f"alter table {table} drop constraint {identifier(index.our_key)}")
                self._run(f"alter table {table} {nullable}")

    def _add_key(self, table: str, key: list[str]) -> None:
        """It replaces the plain index on the same columns. A primary key that the user declared stays."""
        indexes = self._indexes(table)
        if any(index.is_primary for index in indexes):
            return
        self._run(f"alter table {table} add primary key ({', '.join(map(identifier, key))})")
        name = self._value(
            f"select conname from pg_constraint where conrelid = {literal(table)}::regclass and contype = 'p'"
        )
        self._run(f"comment on constraint {identifier(str(name))} on {table} is {literal(_OUR_KEY)}")
        for index in indexes:
            if index.is_plain and index.columns == key:
                self._run(f"drop index {index.name}")

    def _add_index(self, table: str, key: list[str]) -> None:
        if all(index.columns != key for index in self._indexes(table)):
            self._run(f"create index on {table} ({', '.join(map(identifier, key))})")

    def _identify_rows(self, table: str, key: list[str]) -> None:
        """Under a publication, DELETE needs a replica identity: the primary key, or failing that the whole row."""
        if key:
            # If old rows break the key, it is added once they are gone.
            with suppress(IntegrityError), self._connection.begin_nested():
                self._add_key(table, key)
        needs_key = self._value(
            f"select relreplident = 'd' from pg_class where oid = {literal(table)}::regclass"
        )
        if needs_key and not any(index.is_primary for index in self._indexes(table)):
            self._run(f"alter table {table} replica identity full")

    def _record_columns(self, relation: Relation) -> None:
        ledger, name = self._table(COLUMN_LEDGER), literal(relation.name)
        if not self.exists(COLUMN_LEDGER):
            self._run(f"""
                create table {ledger} (table_name text, column_name text, primary key (table_name, column_name));
                comment on table {ledger} is {literal(_COLUMN_LEDGER_COMMENT)}""")
        elif self.columns(COLUMN_LEDGER) != {"table_name": "text", "column_name": "text"}:
            raise OddsError(f"oddsdb did not create {COLUMN_LEDGER}. Rename it, or choose another --schema.")
        rows = ", ".join(f"({name}, {literal(column.name)})" for column in relation.columns)
        self._run(f"delete from {ledger} where table_name = {name}; insert into {ledger} values {rows}")

    def type_of(self, column: Column) -> str:
        return server_type(column)

    def _definition(self, column: Column) -> str:
        return f"{identifier(column.name)} {self.type_of(column)}"

    def create(self, relation: Relation) -> None:
        self._run(f"""
            create table {self._table(relation.name)} ({", ".join(map(self._definition, relation.columns))});
            insert into {self._ledger} values ({literal(relation.name)}, {self._oid(relation.name)})
            on conflict (table_name) do update set table_id = excluded.table_id""")
        self._created.add(relation.name)

    def empty(self, relation: Relation) -> None:
        """PostgreSQL itself refuses to drop or change a column that a view uses."""
        table, found = self._table(relation.name), self.columns(relation.name)
        if dependant := self._value(f"""
            select conrelid::regclass::text from pg_constraint
            where confrelid = {self._oid(relation.name)} and confdeltype not in ('a', 'r')"""):
            raise OddsError(
                f"Refilling {relation.name} would change rows of {dependant}, through a foreign key. {DEFER_THE_KEY}"
            )
        for column in relation.columns:
            if column.name not in found:
                self._run(f"alter table {table} add column {self._definition(column)}")
        key = primary_key_of(relation)
        self._drop_outdated_key(table, key)
        self._identify_rows(table, key)
        self._run(f"delete from only {table}")
        wanted = {column.name: self.type_of(column) for column in relation.columns}
        for name, data_type in found.items():
            if name not in wanted:
                self._run(f"alter table {table} drop column {identifier(name)}")
            elif data_type != wanted[name]:
                self._run(
                    f"alter table {table} alter column {identifier(name)} type {wanted[name]} using null"
                )

    def _copy(self, relation: Relation) -> int:
        columns = ", ".join(identifier(column.name) for column in relation.columns)
        # Frozen rows show in every snapshot, so a new table is never seen empty either.
        options = f"format csv, freeze {relation.name in self._created}"
        driver = self._connection.connection.driver_connection
        assert driver is not None
        with driver.cursor() as cursor:
            with cursor.copy(f"copy {self._table(relation.name)} ({columns}) from stdin ({options})") as copy:
                for chunk in csv_chunks(self._source, relation):
                    copy.write(chunk)
            count: int = cursor.rowcount
        return count

    def fill(self, relation: Relation) -> int:
        count, table, key = self._copy(relation), self._table(relation.name), key_of(relation)
        statements = [f"comment on table {table} is {literal(relation.comment)}"]
        for column in relation.columns:
            statements.append(
                f"comment on column {table}.{identifier(column.name)} is {literal(column.description)}"
            )
        if primary_key_of(relation):
            self._add_key(table, key)
        else:
            self._identify_rows(table, [])
            if key:
                self._add_index(table, key)
        self._run("; ".join([*statements, f"analyze {table}"]))
        if relation.is_users:
            self._record_columns(relation)
        return count
