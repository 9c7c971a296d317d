"""Read-only access to a built database."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from oddsdb.core.errors import OddsError, first_line
from oddsdb.core.sqltext import identifier, literal
from oddsdb.runtime.inputs import record_input
from oddsdb.runtime.interrupts import CONNECTIONS
from oddsdb.runtime.paths import StrPath, database_path
from oddsdb.warehouse.catalog import OBJECTS, Stored, raw_tables, read_stored

if TYPE_CHECKING:
    from sqlalchemy import Engine

# The wheel has every extension that we use, and nothing may be downloaded behind the user's back.
NO_DOWNLOADS: dict[str, str | bool | int | float | list[str]] = {"autoinstall_known_extensions": False}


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
