"""The budgets of getting data out."""

import subprocess
import sys
from collections.abc import Iterator

from benchmarks.measuring import Bench, Measurement, oddsdb, seconds
from oddsdb.warehouse.published import published_relations
from oddsdb.warehouse.reading import reading
from oddsdb.warehouse.sqltext import literal

_BARE_DUCKDB = "import duckdb, sys; duckdb.connect(sys.argv[1], read_only=True).execute(sys.argv[2])"


def measure(bench: Bench) -> Iterator[Measurement]:
    """Both sides run as processes of their own, start-up included."""
    with reading(bench.database) as connection:
        copies = "; ".join(
            f"copy ({relation.select()}) to {literal(bench.folder / f'{relation.name}.csv')}"
            for relation in published_relations(connection)
        )
    bare = [sys.executable, "-c", _BARE_DUCKDB, str(bench.database), copies]
    baseline = seconds(lambda: subprocess.run(bare, check=True, capture_output=True), 5)
    took = seconds(lambda: oddsdb("export", "--out", bench.folder / "sheets", "--db", bench.database), 5)
    yield Measurement("`export` as CSV", took, "DuckDB's COPY", baseline, 1.5)
