"""Gives columns the types that a file or a server has, and never at the cost of a value."""

import re
from collections.abc import Mapping
from dataclasses import replace

from duckdb import DuckDBPyConnection

from oddsdb.core.sqltext import identifier
from oddsdb.warehouse.reading.published import Column, Relation


def is_nested(column: Column) -> bool:
    """
    >>> [is_nested(Column("x", name)) for name in ("DATE[]", "STRUCT(a DATE)", "ENUM('a')")]
    [True, True, False]
    """
    return column.data_type.endswith("]") or bool(re.match(r"(STRUCT|TUPLE|MAP|UNION)\(", column.data_type))


def base_type(column: Column) -> str:
    """The type without its details: DECIMAL for DECIMAL(9,2), and NESTED for any list, struct, map or union."""
    return "NESTED" if is_nested(column) else column.data_type.partition("(")[0]


def as_text(column: Column) -> str:
    """SQL for a server's text column. Nested values become JSON, which servers can take apart."""
    value = identifier(column.name)
    return f"to_json({value})::varchar" if is_nested(column) else f"{value}::varchar"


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
    if not types:
        return relation
    casts = ", ".join(f"{identifier(name)}::{new} as {identifier(name)}" for name, new in types.items())
    return replace(
        relation,
        columns=tuple(replace(c, data_type=types.get(c.name, c.data_type)) for c in relation.columns),
        source=f"(select * replace ({casts}) from ({relation.select()}))",
        order_by=None,
    )
