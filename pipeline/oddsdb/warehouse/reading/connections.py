"""Read-only access to a built database."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from oddsdb.core.errors import OddsError, first_line
from oddsdb.core.sqltext import identifier, literal
from oddsdb.runtime.inputs import record_input
from oddsdb.runtime.interrupts import CONNECTIONS
from oddsdb.runtime.paths import StrPath, database_path
from oddsdb.warehouse.catalog import OBJECTS, Stored, raw_tables, read_stored

if TYPE_CHECKING:
    import polars as pl
    from sqlalchemy import Engine

# The wheel has every extension that we use, and nothing may be downloaded behind the user's back.
NO_DOWNLOADS: dict[str, str | bool | int | float | list[str]] = {"autoinstall_known_extensions": False}

# MULTI is a PIVOT. COPY, EXPORT and ATTACH are left out because they write files even when read-only.
_READING = {"SELECT", "MULTI", "EXPLAIN", "PRAGMA", "CALL", "SET", "VARIABLE_SET", "CREATE", "CREATE_FUNC"}


def in_memory() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config=NO_DOWNLOADS)
    CONNECTIONS.add(connection)
    connection.execute("set enable_progress_bar = false")
    return connection


def refusal_to_open(path: Path, error: duckdb.Error) -> OddsError:
    """DuckDB has one class of error for all of these. Its text only chooses our wording."""
    text = str(error)
    if any(
        sign in text for sign in ("Could not set lock", "file handle conflict", "different configuration")
    ):
        holder = re.search(r"\(PID \d+\)", text)
        return OddsError(
            f"{path} is open for writing in another program or connection{' ' + holder[0] if holder else ''}. "
            "Close it there, or open it read-only, and try again."
        )
    if "not a valid DuckDB database" in text or path.is_dir():
        return OddsError(
            f"{path} is not a DuckDB database, and is left as it is. Choose another path with --db."
        )
    return OddsError(f"Cannot open {path}: {first_line(error)}")


def _use(connection: duckdb.DuckDBPyConnection, path: Path) -> None:
    """Attaching, unlike `duckdb.connect(path)`, never shares a cached instance of a file since replaced."""
    alias = "as memory_db" if path.name.lower().split(".")[0] == "memory" else ""
    connection.execute(f"attach {literal(path)} {alias} (type duckdb, read_only)")
    (name,) = connection.execute(
        "select database_name from duckdb_databases() where path is not null"
    ).fetchall()[0]
    connection.execute(f"use {identifier(name)}")


def attach(path: Path) -> duckdb.DuckDBPyConnection:
    """A private connection that uses the file read-only, and keeps writers out while it is open."""
    record_input(path)
    connection = in_memory()
    try:
        _use(connection, path.resolve())
    except duckdb.Error as error:
        connection.close()
        raise refusal_to_open(path, error) from error
    return connection


def not_built(name: str, on_request: str = "") -> OddsError:
    command = f"oddsdb build {on_request}".strip()
    return OddsError(f"{name} is not in this database, as its stage is not built. Run `{command}`.")


def not_built_yet(name: str) -> OddsError | None:
    """The error for a name that a database lacks, if a build would publish it."""
    from oddsdb.warehouse.models.project import load_project

    project = load_project()
    found = project.models.get(name) or project.macros.get(name)
    return not_built(name, getattr(found, "on_request", "")) if found and found.schema == "main" else None


def existing(db: StrPath | None) -> Path:
    path = database_path(db)
    if not path.exists():
        raise OddsError(f"There is no database at {path}. Run `oddsdb build`, or name one with --db.")
    return path


@contextmanager
def reading(db: StrPath | None, *, built: bool = True) -> Iterator[duckdb.DuckDBPyConnection]:
    """Opens the database. With `built`, it must be one that oddsdb has built."""
    path = existing(db)
    with attach(path) as connection:
        if built and OBJECTS.name not in raw_tables(connection):
            raise OddsError(f"{path} holds no odds yet. Run `oddsdb build`, or name another file with --db.")
        try:
            yield connection
        except duckdb.Error as error:
            raise OddsError(first_line(error)) from error
        finally:
            # After Ctrl-C the query runs on, and closing would wait for it.
            connection.interrupt()


@lru_cache(maxsize=8)
def _stored_in(path: Path, *_version: int) -> Stored:
    with reading(path, built=False) as connection:
        return read_stored(connection)


def stored_in(db: StrPath | None) -> Stored:
    """Empty if there is no database. Opening one takes a tenth of a second, so an unchanged file is read once."""
    if not (path := database_path(db)).exists():
        return Stored()
    record_input(path)
    status = path.stat()
    return _stored_in(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@contextmanager
def recording_reads(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """A user's query or view can read any file, by a pattern or a computed name. DuckDB's log says which it did."""
    connection.execute("call enable_logging('FileSystem', storage = 'memory')")
    yield
    opened = "select distinct path from system.main.duckdb_logs_parsed('FileSystem') where op = 'OPEN'"
    for (path,) in connection.execute(opened).fetchall():
        record_input(Path(path))


def _refuse_writing(statement: duckdb.Statement) -> None:
    kind = statement.type.name
    if kind not in _READING:
        raise OddsError(
            f"Queries are read-only, and {kind.replace('_', ' ')} is not. "
            "To save results use `oddsdb export`; to change the database, a DuckDB client."
        )
    # EXPLAIN ANALYZE runs its statement, and a statement that holds a PIVOT hides its own kind.
    if kind in ("EXPLAIN", "MULTI"):
        code = re.sub(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/""", " ", statement.query, flags=re.S)
        if re.search(r"\b(copy|export|attach)\b", code, re.I):
            raise OddsError("Queries are read-only, and this one writes a file. Use `oddsdb export`.")


@contextmanager
def user_sql(connection: duckdb.DuckDBPyConnection, sql: str) -> Iterator[str]:
    """Checks a user's SQL and yields its last statement, which is the query.

    Earlier statements are run: they may set variables or make temporary objects for it.
    """
    statements = connection.extract_statements(sql)
    for statement in statements:
        _refuse_writing(statement)
    if not statements:
        raise OddsError(
            "There is no query to run. Give a SELECT, such as: select * from bet_metrics limit 10"
        )
    try:
        for statement in statements[:-1]:
            connection.execute(statement.query)
        yield statements[-1].query
    except duckdb.CatalogException as error:
        missing = re.search(r"with name \W?(\w+)\W? does not exist", str(error))
        if missing and (unbuilt := not_built_yet(missing[1].lower())):
            raise unbuilt from error
        raise OddsError(f"{first_line(error)} `oddsdb describe` lists what is built.") from error
    except duckdb.Error as error:
        if "read-only" not in str(error):
            raise
        raise OddsError("Queries are read-only. To add your own objects, use a DuckDB client.") from error


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's, also inside a list or a dict."""
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray | memoryview):
        return (tuple if isinstance(value, tuple) else list)(map(_plain, value))
    if type(value).__module__ != "numpy":
        return value
    # A time in nanoseconds would become a bare integer.
    return (value.astype(f"{value.dtype.kind}8[us]") if value.dtype.kind in "mM" else value).tolist()


def _register_frames(connection: duckdb.DuckDBPyConnection, frames: Mapping[str, Any]) -> None:
    import polars as pl

    from oddsdb.warehouse.frames import readable, register

    for name, frame in frames.items():
        # Our macros would read the frame in place of the table.
        taken = "from information_schema.tables where table_schema = 'main' and lower(table_name) = lower(?)"
        if connection.execute(taken, [name]).fetchall():
            raise OddsError(f"frames: a table or another frame is named {name!r}. Choose another name.")
        if isinstance(frame, pl.DataFrame | pl.LazyFrame):
            register(connection, name, readable(frame.lazy().collect(), name))
        elif (pandas := sys.modules.get("pandas")) and isinstance(frame, pandas.DataFrame):
            # DuckDB would drop an index, where a `groupby` leaves its keys.
            keys = [key for key in frame.index.names if key is not None and key not in frame.columns]
            connection.register(name, frame.reset_index(keys))
        else:
            raise OddsError(f"frames: {name!r} is a {type(frame).__name__}. Give a Polars or pandas frame.")


def query(
    sql: str,
    db: StrPath | None = None,
    *,
    params: Sequence[Any] | Mapping[str, Any] | None = None,
    frames: Mapping[str, Any] | None = None,
) -> pl.DataFrame:
    """Runs a read-only query and returns its rows.

    `params` has the values for the last statement: a list for `?` or `$1`, or a dict for `$name`.
    `frames` has Polars or pandas frames, each under the name by which the query reads it.
    """
    import polars as pl

    from oddsdb.warehouse.frames import result_frame

    if not isinstance(db, str | PathLike | None):
        raise OddsError("The second argument of query is the database. Give others as params= or frames=.")
    if not isinstance(values := _plain(params), list | tuple | dict | None):
        raise OddsError("params is a list for ? or a dict for $name. Put a single value in a list.")
    frames = {} if frames is None else frames
    if not isinstance(frames, Mapping) or not all(isinstance(name, str) and name for name in frames):
        raise OddsError('frames is a dict of names and frames, like frames={"mine": frame}.')
    with reading(db, built=False) as connection:
        _register_frames(connection, frames)
        with user_sql(connection, sql) as last:
            result = connection.sql(last, params=values or None)
            return pl.DataFrame() if result is None else result_frame(result)


@contextmanager
def streamed_query(sql: str, db: StrPath | None) -> Iterator[tuple[list[str], Iterator[tuple[Any, ...]]]]:
    """As `query`, but yields the column names and then rows as they come."""
    with reading(db, built=False) as connection, user_sql(connection, sql) as last:
        columns = [column[0] for column in connection.execute(last).description or ()]
        batches = iter(lambda: connection.fetchmany(10_000), [])
        # Fetching a batch now lets most errors come before any output.
        yield columns, chain(next(batches, []), chain.from_iterable(batches))


def engine(path: StrPath | None = None) -> Engine:
    """A read-only SQLAlchemy engine. It pools no connections, so each new one sees the latest build."""
    import sqlalchemy

    file = existing(path).resolve()
    attach(file).close()
    created = sqlalchemy.create_engine(
        "duckdb:///:memory:", poolclass=sqlalchemy.NullPool, connect_args={"config": dict(NO_DOWNLOADS)}
    )
    sqlalchemy.event.listen(created, "connect", lambda connection, _: _use(connection, file), insert=True)
    return created
