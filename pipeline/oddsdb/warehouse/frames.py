"""Hands Polars frames to DuckDB and back without pyarrow, also where one would refuse or misread the other's types."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import chain
from typing import Any

import duckdb
import polars as pl
from duckdb.sqltypes import DuckDBPyType

from oddsdb.core.chances import nearest_double
from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import distinct_names, identifier

_AS_TEXT = "{0}::varchar"
# Python has no endless date, so these become its first and last, as they do when the command prints them.
_FINITE = "case {0} when 'infinity' then '9999-12-31 23:59:59.999999' when '-infinity' then '0001-01-01' else {0} end"
# SQL for the value in a form that reaches Polars whole, by the id of its type.
_PORTABLE = {
    "interval": "epoch_us({0})",
    "time with time zone": r"regexp_replace({0}::varchar, '([+-]\d\d)$', '\1:00')",
    **dict.fromkeys(("hugeint", "uhugeint", "bignum", "bit", "union", "variant"), _AS_TEXT),
    **dict.fromkeys(("date", "timestamp", "timestamp with time zone"), _FINITE),
}
# What those values are turned into once they are there. The second table is for numbers of 39 digits.
_Dtypes = dict[str, pl.DataType]
_USUAL: _Dtypes = {"interval": pl.Duration("us"), "hugeint": pl.Decimal(38, 0), "uhugeint": pl.Decimal(38, 0)}
_WIDE: _Dtypes = _USUAL | {"hugeint": pl.Int128(), "uhugeint": pl.UInt128()}


class _ArrowStream:
    """Shows DuckDB only a frame's Arrow stream, which it reads without pyarrow."""

    def __init__(self, frame: pl.DataFrame) -> None:
        # One thread reads each batch, so a frame in one piece would load on one core.
        self._frame = pl.concat(frame.iter_slices(122_880), rechunk=False) if frame.height else frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._frame.__arrow_c_stream__(requested_schema)


def register(connection: duckdb.DuckDBPyConnection, name: str, frame: pl.DataFrame) -> None:
    connection.register(name, _ArrowStream(frame))


def readable(frame: pl.DataFrame, name: str) -> pl.DataFrame:
    """A user's frame, in types that DuckDB reads."""
    if odd := [column for column, kind in frame.schema.items() if kind == pl.Object]:
        raise OddsError(f"The column {odd[0]!r} of {name} holds Python objects. Give numbers or text.")
    # A count of deals can outgrow 64 bits, and DuckDB reads wider integers from Polars only as decimals.
    return frame.cast({pl.Int128: pl.Decimal(38, 0), pl.UInt128: pl.Decimal(38, 0), pl.Null: pl.String})


def frame_of(rows: pl.DataFrame | Iterable[Mapping[str, Any]]) -> pl.DataFrame:
    if isinstance(rows, pl.DataFrame):
        return rows
    if not (listed := list(rows)):
        raise OddsError("A Table needs at least one row, to name its columns.")
    columns = {
        name: [
            nearest_double(cell) if isinstance(cell := row.get(name), Fraction) else cell for row in listed
        ]
        for name in dict.fromkeys(chain.from_iterable(listed))
    }
    # DuckDB cannot read a column that has no type.
    return pl.DataFrame(columns, strict=False).cast({pl.Null: pl.String})


def duckdb_error(error: pl.exceptions.ComputeError) -> duckdb.Error:
    """DuckDB's own error for a row that failed while Polars was reading."""
    return duckdb.DataError(re.sub(r"^.*?(?=[A-Z][A-Za-z ]+ Error: )", "", str(error)))


def _parts(kind: DuckDBPyType) -> list[DuckDBPyType]:
    """A list's element, a struct's fields, or a map's key and value."""
    nested = kind.id in ("list", "array", "struct", "tuple", "map")
    return [part for _, part in kind.children if isinstance(part, DuckDBPyType)] if nested else []


def _needs_care(kind: DuckDBPyType) -> bool:
    return kind.id in _PORTABLE or any(map(_needs_care, _parts(kind)))


def _portable(value: str, kind: DuckDBPyType) -> str:
    if not _needs_care(kind):
        return value
    if kind.id in _PORTABLE:
        return _PORTABLE[kind.id].format(value)

    def each(values: str, part: DuckDBPyType) -> str:
        return f"list_transform({values}, lambda item: {_portable('item', part)})"

    parts = _parts(kind)
    if kind.id in ("list", "array"):
        return each(value, parts[0])
    if kind.id == "map":
        return f"map({each(f'map_keys({value})', parts[0])}, {each(f'map_values({value})', parts[1])})"
    fields = [_portable(f"struct_extract_at({value}, {n})", part) for n, part in enumerate(parts, 1)]
    if kind.id == "tuple":
        return f"if({value} is null, null, row({', '.join(fields)}))"
    named = [f"{identifier(name)} := {field}" for (name, _), field in zip(kind.children, fields, strict=True)]
    return f"if({value} is null, null, struct_pack({', '.join(named)}))"


def _final(arrived: Any, kind: DuckDBPyType, dtypes: _Dtypes) -> Any:
    """The Polars type for a DuckDB type, given the one in which its values arrived."""
    parts = _parts(kind)
    if isinstance(arrived, pl.List):
        inner = _final(arrived.inner, parts[0], dtypes)
        return (
            pl.Array(inner, int(str(dict(kind.children)["size"]))) if kind.id == "array" else pl.List(inner)
        )
    if isinstance(arrived, pl.Map):
        return pl.Map(_final(arrived.key, parts[0], dtypes), _final(arrived.value, parts[1], dtypes))
    if isinstance(arrived, pl.Struct) and parts:
        fields = zip(arrived.fields, parts, strict=True)
        return pl.Struct({field.name: _final(field.dtype, part, dtypes) for field, part in fields})
    return dtypes.get(kind.id, arrived)


def _restored(column: pl.Series, kind: DuckDBPyType) -> pl.Series:
    if not _needs_care(kind):
        return column
    try:
        return column.cast(_final(column.dtype, kind, _USUAL))
    except pl.exceptions.InvalidOperationError:
        return column.cast(_final(column.dtype, kind, _WIDE))


def result_frame(result: duckdb.DuckDBPyRelation) -> pl.DataFrame:
    """Columns are taken by position, as their names may repeat."""
    values = [f"{_portable(f'#{n}', kind)} as column{n}" for n, kind in enumerate(result.types, 1)]
    try:
        frame = pl.DataFrame(result.project(", ".join(values)))
    except pl.exceptions.ComputeError as error:
        raise duckdb_error(error) from error
    columns = zip(distinct_names(result.columns), frame, result.types, strict=True)
    return pl.DataFrame({name: _restored(column, kind) for name, column, kind in columns})
