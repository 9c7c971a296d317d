"""The one rule for a database that lacks a table or a column: what needs it is left out, with one note."""

from collections.abc import Sequence

import duckdb

from oddsdb.runtime.progress import note

# What DuckDB raises for an unknown relation or macro, and for an unknown column.
LACKING = (duckdb.CatalogException, duckdb.BinderException)


def note_left_out(what: str, names: Sequence[str]) -> None:
    if names := list(dict.fromkeys(names)):
        listed = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
        note(
            f"Left out {what}, for tables or columns that this database lacks: {listed}. Run `oddsdb build`."
        )
