"""DuckDB's names and types, as PostgreSQL can hold them."""

from duckdb import DuckDBPyConnection

from oddsdb.core.errors import OddsError
from oddsdb.delivery.casts import base_type, recast, survives
from oddsdb.delivery.publish.postgres_copy import Load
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


def load_of(relation: Relation) -> Load:
    return Load(relation, [server_type(column) for column in relation.columns])
