"""The few kinds of value that sheets tell apart, named as Frictionless names them."""

from duckdb import DuckDBPyConnection

from oddsdb.warehouse.reading.published import Column

_KINDS = {
    "BOOLEAN": "boolean",
    "DOUBLE": "number",
    "FLOAT": "number",
    "DECIMAL": "number",
    "DATE": "date",
    "TIMESTAMP": "datetime",
} | {
    sign + size: "integer"
    for sign in ("", "U")
    for size in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT")
}


def kind_of(column: Column) -> str:
    """Whatever a spreadsheet has no type for is delivered as text.

    >>> [kind_of(Column("x", name)) for name in ("DECIMAL(9,2)", "DECIMAL(9,2)[]", "UBIGINT")]
    ['number', 'string', 'integer']
    """
    if column.data_type.endswith("]"):
        return "string"
    return _KINDS.get(column.data_type.partition("(")[0], "string")


def columns_of(connection: DuckDBPyConnection, source: str) -> tuple[Column, ...]:
    """The columns of rows that the data dictionary does not describe."""
    return tuple(Column(*row[:2]) for row in connection.execute(f"describe from {source}").fetchall())
