"""Parquet files, with their descriptions as metadata.

Left to itself, DuckDB would round a HUGEINT to a double, cut an interval to milliseconds or refuse a negative
one, and drop a time's offset. Such columns get a type that holds them.
"""

import glob
import json
import re
from pathlib import Path

from duckdb import DuckDBPyConnection

from oddsdb.core.sqltext import identifier, literal
from oddsdb.delivery.column_types import always, recast, survives
from oddsdb.delivery.file_names import QUERY_DESCRIPTION
from oddsdb.warehouse.reading.connections import in_memory
from oddsdb.warehouse.reading.published import Column, Relation, naming_failures

_AS_NUMBERS = {
    "HUGEINT": "DECIMAL(38,0)",
    "UHUGEINT": "DECIMAL(38,0)",
    "INTERVAL": "VARCHAR",
    "TIME WITH TIME ZONE": "VARCHAR",
}
_AS_TEXT = dict.fromkeys(_AS_NUMBERS, "VARCHAR")
# Quoted names and labels are matched whole, so that a type's name inside one is left alone.
_QUOTED_OR_TYPE = re.compile(rf""""[^"]*"|'[^']*'|\b({"|".join(_AS_NUMBERS)})(?=[,)\[]|$)""")


def _substituted(data_type: str, types: dict[str, str]) -> str:
    """
    >>> _substituted("STRUCT(total HUGEINT, kind ENUM('HUGEINT,'))[]", _AS_TEXT)
    "STRUCT(total VARCHAR, kind ENUM('HUGEINT,'))[]"
    """
    return _QUOTED_OR_TYPE.sub(lambda found: types.get(found[0], found[0]), data_type)


def _fits_an_interval(value: str) -> str:
    """Parquet's has no sign, and counts milliseconds in 32 bits."""
    parts = ", ".join(
        f"{part}({value})" for part in ("year", "month", "day", "hour", "minute", "microsecond")
    )
    return f"least({parts}) >= 0 and microsecond({value}) % 1000 = 0 and hour({value}) < {2**32 // 3_600_000}"


def _parquet_type(connection: DuckDBPyConnection, relation: Relation, column: Column) -> str:
    if column.data_type == "INTERVAL":
        fits = always(connection, relation, _fits_an_interval(identifier(column.name)))
        return "INTERVAL" if fits else "VARCHAR"
    as_numbers, as_text = (_substituted(column.data_type, types) for types in (_AS_NUMBERS, _AS_TEXT))
    return (
        as_numbers if as_numbers == as_text or survives(connection, relation, column, as_numbers) else as_text
    )


def write_parquet(connection: DuckDBPyConnection, relation: Relation, folder: Path) -> str:
    """Writes the file and returns its name."""
    name = f"{relation.name}.parquet"
    meanings = json.dumps({column.name: column.description for column in relation.columns})
    # Metadata is cast to BLOB, in which a backslash would start an escape, unless it is one already.
    notes = f"description: encode({literal(relation.comment)}), columns: encode({literal(meanings)})"
    with naming_failures(relation):
        types = {column.name: _parquet_type(connection, relation, column) for column in relation.columns}
        rows = recast(relation, types).select()
        connection.execute(
            f"copy ({rows}) to {literal(folder / name)} (format parquet, kv_metadata {{{notes}}})"
        )
    return name


def is_our_parquet(path: Path, query_name: str) -> bool:
    """To edit Parquet is to write it anew. DuckDB then drops our metadata, and other programs sign the file."""
    # DuckDB reads a name as a pattern.
    name = [glob.escape(str(path.absolute()))]
    try:
        with in_memory() as connection:
            found = connection.execute("select decode(key), decode(value) from parquet_kv_metadata(?)", name)
            notes = dict(found.fetchall())
            ((writer,),) = connection.execute(
                "select created_by from parquet_file_metadata(?)", name
            ).fetchall()
        return (
            str(writer).startswith("DuckDB")
            and notes.keys() == {"description", "columns"}
            and isinstance(json.loads(notes["columns"]), dict)
            # Under any other name, a query's result has been put there by the user.
            and (path.stem == query_name or not notes["description"].startswith(QUERY_DESCRIPTION))
        )
    except Exception:  # The file can hold anything, and what cannot be read is not ours.
        return False
