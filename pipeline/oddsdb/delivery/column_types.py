"""DuckDB's column types as a sheet, a file or a server has them. A type is never changed at the cost of a value."""

from collections.abc import Mapping
from dataclasses import replace

from duckdb import DuckDBPyConnection

from oddsdb.core.sqltext import identifier
from oddsdb.warehouse.reading.published import Column, Relation

# The few kinds of value that sheets tell apart, named as Frictionless names them.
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
    return _KINDS.get(base_type(column), "string")


def is_number(column: Column) -> bool:
    return kind_of(column) in ("integer", "number")


def columns_of(connection: DuckDBPyConnection, source: str) -> tuple[Column, ...]:
    """The columns of rows that the data dictionary does not describe."""
    return tuple(Column(*row[:2]) for row in connection.execute(f"describe from {source}").fetchall())


def base_type(column: Column) -> str:
    """The type without its details. Any list, struct, map or union is NESTED.

    >>> [base_type(Column("x", name)) for name in ("DECIMAL(9,2)", "DATE[]", "STRUCT(a DATE)")]
    ['DECIMAL', 'NESTED', 'NESTED']
    """
    base = column.data_type.partition("(")[0]
    return "NESTED" if column.data_type.endswith("]") or base in ("STRUCT", "TUPLE", "MAP", "UNION") else base


def as_text(column: Column) -> str:
    """SQL for a server's text column. Nested values become JSON, which servers can take apart."""
    value = identifier(column.name)
    return f"to_json({value})::varchar" if base_type(column) == "NESTED" else f"{value}::varchar"


def always(connection: DuckDBPyConnection, relation: Relation, condition: str) -> bool:
    """Whether no row makes the condition false."""
    return not connection.execute(
        f"select 1 from (from {relation.source}) where not ({condition}) limit 1"
    ).fetchall()


def survives(connection: DuckDBPyConnection, relation: Relation, column: Column, narrower: str) -> bool:
    """Whether every value of the column comes back unchanged from the narrower type."""
    value = identifier(column.name)
    back = f"try_cast(try_cast({value} as {narrower})::varchar as {column.data_type})"
    return always(connection, relation, f"{back} is not distinct from {value}")


def recast(relation: Relation, types: Mapping[str, str]) -> Relation:
    """The relation with new types for these columns. Its rows are still sorted by the original values."""
    types = {c.name: types[c.name] for c in relation.columns if types.get(c.name, c.data_type) != c.data_type}
    if not types:
        return relation
    casts = ", ".join(f"{identifier(name)}::{new} as {identifier(name)}" for name, new in types.items())
    return replace(
        relation,
        columns=tuple(replace(c, data_type=types.get(c.name, c.data_type)) for c in relation.columns),
        source=f"(select * replace ({casts}) from ({relation.select()}))",
        order_by=None,
    )
