"""A relation's names, types and rows, as PostgreSQL takes them."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from duckdb import DuckDBPyConnection

from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import identifier
from oddsdb.delivery.column_types import as_text, base_type, recast, survives
from oddsdb.delivery.publish.target import key_of
from oddsdb.warehouse.frames import duckdb_error
from oddsdb.warehouse.reading.published import Column, Relation

# The tables in which a publish keeps its records.
LEDGER = "oddsdb_published"
COLUMN_LEDGER = "oddsdb_published_columns"
LONGEST_NAME = 63
# Spelled as PostgreSQL reports them. A decimal keeps its size, and any other type becomes text.
_TYPES = {
    "BOOLEAN": "boolean",
    "TINYINT": "smallint",
    "UTINYINT": "smallint",
    "SMALLINT": "smallint",
    "USMALLINT": "integer",
    "INTEGER": "integer",
    "UINTEGER": "bigint",
    "BIGINT": "bigint",
    "UBIGINT": "numeric(20,0)",
    "HUGEINT": "numeric(39,0)",
    "UHUGEINT": "numeric(39,0)",
    "BIGNUM": "numeric",
    "FLOAT": "real",
    "DOUBLE": "double precision",
    "DATE": "date",
    "TIME": "time without time zone",
    "TIME WITH TIME ZONE": "time with time zone",
    "TIMESTAMP": "timestamp without time zone",
    "TIMESTAMP_S": "timestamp without time zone",
    "TIMESTAMP_MS": "timestamp without time zone",
    "TIMESTAMP WITH TIME ZONE": "timestamp with time zone",
    "INTERVAL": "interval",
    "UUID": "uuid",
    "BLOB": "bytea",
}
_IN_MICROSECONDS = {"TIMESTAMP_NS": "TIMESTAMP", "TIME_NS": "TIME"}


def fit_to_postgres(source: DuckDBPyConnection, relation: Relation) -> Relation:
    """PostgreSQL would silently cut a long name, and round nanoseconds. Times that have any stay text."""
    if relation.name in (LEDGER, COLUMN_LEDGER):
        raise OddsError(f"oddsdb keeps its own records in {relation.name} on the server. Rename yours.")
    for name in (relation.name, *(column.name for column in relation.columns)):
        if len(name.encode()) > LONGEST_NAME:
            raise OddsError(
                f"A name in PostgreSQL has at most {LONGEST_NAME} bytes, and {name!r} in {relation.name} "
                "has more. Rename it, or publish a view with a shorter one."
            )
    types = {
        column.name: coarser
        for column in relation.columns
        if (coarser := _IN_MICROSECONDS.get(column.data_type)) and survives(source, relation, column, coarser)
    }
    return recast(relation, types)


def server_type(column: Column) -> str:
    if base_type(column) == "DECIMAL":
        return column.data_type.replace("DECIMAL", "numeric")
    return _TYPES.get(column.data_type, "text")


def csv_chunks(source: DuckDBPyConnection, relation: Relation) -> Iterator[bytes]:
    """The rows for COPY, streamed through memory. Every value goes as text, which the server reads."""
    values = [
        rf"'\x' || hex({identifier(column.name)})" if column.data_type == "BLOB" else as_text(column)
        for column in relation.columns
    ]
    # An index builds several times faster over rows that arrive in its order.
    in_order = replace(relation, order_by=", ".join(map(identifier, key_of(relation))))
    source.execute("set arrow_large_buffer_size = true")
    # Polars would take a name such as * for a pattern.
    numbered = ", ".join(f"#{n} as column{n}" for n in range(1, len(values) + 1))
    rows = source.sql(in_order.select(", ".join(values))).project(numbered)
    try:
        for frame in pl.scan_arrow_c_stream(rows).collect_batches(chunk_size=32_768):
            # Quotes tell an empty text from NULL, and keep the text \. from ending the COPY.
            yield frame.write_csv(include_header=False, quote_style="non_numeric").encode()
    except pl.exceptions.ComputeError as error:
        raise duckdb_error(error) from error
