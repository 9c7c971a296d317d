"""Tells a sheet that is as an export wrote it from a file of the user's. In doubt, it is theirs."""

import glob
import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from oddsdb.delivery.seals import is_our_workbook
from oddsdb.delivery.sheets.datapackage import as_written
from oddsdb.warehouse.reading.connections import in_memory

QUERY_NAME = "query"
QUERY_DESCRIPTION = "The result of: "
WORKBOOK_NAME = "odds.xlsx"


def _is_our_parquet(path: Path, query_name: str) -> bool:
    """To edit Parquet is to write it anew. DuckDB then drops our metadata, and other programs sign the file."""
    # DuckDB reads a name as a pattern.
    name = [glob.escape(str(path.absolute()))]
    with in_memory() as connection:
        found = connection.execute("select decode(key), decode(value) from parquet_kv_metadata(?)", name)
        notes = dict(found.fetchall())
        ((writer,),) = connection.execute("select created_by from parquet_file_metadata(?)", name).fetchall()
    return (
        str(writer).startswith("DuckDB")
        and notes.keys() == {"description", "columns"}
        and isinstance(json.loads(notes["columns"]), dict)
        # Under any other name, a query's result has been put there by the user.
        and (path.stem == query_name or not notes["description"].startswith(QUERY_DESCRIPTION))
    )


def untouched_in(folder: Path, query_name: str = QUERY_NAME) -> Callable[[Path], bool]:
    """A test for the files of this folder. `query_name` is the name that a query's result is about to get."""
    by_suffix: dict[str, Callable[[Path], bool]] = {
        ".parquet": partial(_is_our_parquet, query_name=query_name),
        ".xlsx": is_our_workbook,
    }
    read_package = cache(as_written)

    def is_untouched(path: Path) -> bool:
        try:
            return by_suffix.get(path.suffix, read_package(folder))(path)
        except Exception:  # The file can hold anything, and what cannot be read is not ours.
            return False

    return is_untouched
