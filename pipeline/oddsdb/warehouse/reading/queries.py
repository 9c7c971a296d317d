"""Runs a user's own SQL, read-only."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from os import PathLike
from typing import TYPE_CHECKING, Any

import duckdb

from oddsdb.core.errors import OddsError, first_line
from oddsdb.runtime.paths import StrPath
from oddsdb.warehouse.reading.connections import not_built_yet, reading

if TYPE_CHECKING:
    import polars as pl

# MULTI is a PIVOT. COPY, EXPORT and ATTACH are left out because they write files even when read-only.
_READING = {"SELECT", "MULTI", "EXPLAIN", "PRAGMA", "CALL", "SET", "VARIABLE_SET", "CREATE", "CREATE_FUNC"}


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
