"""A Polars or pandas frame as a Polars frame. Neither pandas nor pyarrow is imported for it."""

import sys
from contextlib import suppress
from fractions import Fraction
from typing import Any, Protocol

import polars as pl

from oddsdb.core.errors import OddsError, first_line
from oddsdb.intake.tables.sources import TableFile

MAX_CELLS = 20_000_000


class Frame(Protocol):
    """A Polars or pandas frame, for type checkers that may not have pandas."""

    @property
    def dtypes(self) -> Any: ...


def as_polars(value: object) -> pl.DataFrame | None:
    """None if the value is no frame. NaN becomes null, and a named pandas index becomes the first columns."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame):
        value = _from_pandas(value)
    if not isinstance(value, pl.DataFrame | pl.LazyFrame):
        return None
    try:
        return value.lazy().with_columns(pl.selectors.float().fill_nan(None)).collect()
    except (pl.exceptions.PolarsError, OSError) as error:
        raise OddsError(f"The frame cannot be collected: {first_line(error)}") from error


def read_parquet(file: TableFile) -> pl.DataFrame:
    """A whole file, with NaN as null. A small file can hold very many rows, so they are counted first."""
    try:
        with file.open() as content:
            rows = pl.scan_parquet(content)
            if rows.select(pl.len()).collect().item() * len(rows.collect_schema()) > MAX_CELLS:
                raise OddsError(f"{file.name} has more than the limit of {MAX_CELLS:,} cells.")
            return rows.with_columns(pl.selectors.float().fill_nan(None)).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise OddsError(
            f"{file.name} cannot be read as Parquet: {first_line(error)}. Export it again."
        ) from error


def _from_pandas(frame: Any) -> pl.DataFrame:
    index = frame.index
    levels = [
        (name, index.get_level_values(level).to_series())
        for level, name in enumerate(index.names)
        # `set_index(name, drop=False)` leaves the same column in both places.
        if name is not None and name not in list(frame.columns)
    ]
    columns: dict[str, pl.Series] = {}
    for name, column in [*levels, *frame.items()]:
        heading = " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)
        # Polars allows a name once. Headings that differ only by spaces still count as the same.
        while heading in columns:
            heading += " "
        columns[heading] = _series(column)
    return pl.DataFrame(columns)


def _series(column: Any) -> pl.Series:
    if column.dtype.kind == "M":
        # A time keeps the date and the hour that it shows in its own zone.
        return pl.Series(column.dt.tz_localize(None).to_numpy("datetime64[us]"))
    if column.dtype.kind in "biuf" and (array := column.to_numpy()).dtype.kind in "biuf":
        return pl.Series(array)
    values = column.to_numpy(dtype=object, copy=True)
    values[column.isna().to_numpy()] = None
    cells = values.tolist()
    kinds = set(map(type, cells)) - {type(None)}
    if kinds == {int, float}:
        return pl.Series(cells, dtype=pl.Float64)
    if len(kinds) == 1 and kinds != {Fraction}:
        with suppress(TypeError, ValueError, OverflowError, RuntimeError, pl.exceptions.PolarsError):
            if (series := pl.Series(cells)).dtype != pl.Object:
                return series
    return pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)
