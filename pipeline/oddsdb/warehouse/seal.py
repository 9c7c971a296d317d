"""Tells whether a file is still as the last build left it, with every check passed.

A build writes a time into the file, and gives the file that time of modification, to the nanosecond.
Any later write moves the one and not the other. So does a plain copy, or a file system with a coarse
clock, and then the next build merely runs every check.
"""

import time

import duckdb

from oddsdb.warehouse.state import Catalog, Owned, State
from oddsdb.warehouse.swap import Replacement

SEAL = Owned("raw", "oddsdb_seal", "table")


def create_table(catalog: Catalog) -> None:
    catalog.create(SEAL, "(modified_ns bigint, duckdb_version varchar)")


def stamp(catalog: Catalog) -> int:
    """Records the time that the new file is to have."""
    # NTFS keeps multiples of 100 ns. No coarser clock can give this time to a later write.
    modified_ns = time.time_ns() // 1000 * 1000 - 100
    catalog.insert(SEAL, [(modified_ns, duckdb.__version__)])
    return modified_ns


def is_unbroken(replacement: Replacement, state: State) -> bool:
    if not replacement.old or SEAL.key not in state.ours:
        return False
    stamps = replacement.old.sql("from raw.oddsdb_seal").fetchall()
    return stamps == [(replacement.modified_ns, duckdb.__version__)]
