"""The one rule for a database that lacks a table or a column: what needs it is left out, with one note."""

from collections.abc import Sequence

import duckdb

from oddsdb.core.words import first_few
from oddsdb.runtime.progress import note

# What DuckDB raises for an unknown relation or macro, and for an unknown column.
LACKING = (duckdb.CatalogException, duckdb.BinderException)


def note_left_out(what: str, names: Sequence[str]) -> None:
    if names := list(dict.fromkeys(names)):
        listed = first_few(names, 5)
        note(
            f"Left out {what}, for tables or columns that this database lacks: {listed}. Run `oddsdb build`."
        )
