"""The budgets of getting data out."""

import subprocess
import sys
from collections.abc import Iterator

from benchmarks.bench import Bench, Measurement, oddsdb, seconds, seconds_in_turns
from oddsdb.core.sqltext import literal
from oddsdb.warehouse.reading.connections import reading
from oddsdb.warehouse.reading.published import chosen_relations, published_relations

_BARE_DUCKDB = "import duckdb, sys; duckdb.connect(sys.argv[1], read_only=True).execute(sys.argv[2])"


def measure(bench: Bench) -> Iterator[Measurement]:
    """Both sides run as processes of their own, start-up included."""
    with reading(bench.database) as connection:
        copies = "; ".join(
            f"copy ({relation.select()}) to {literal(bench.folder / f'{relation.name}.csv')}"
            for relation in published_relations(connection)
        )
    bare = [sys.executable, "-c", _BARE_DUCKDB, str(bench.database), copies]
    took, baseline = seconds_in_turns(
        lambda: oddsdb("export", "--out", bench.folder / "sheets", "--db", bench.database),
        lambda: subprocess.run(bare, check=True, capture_output=True),
        5,
    )
    yield Measurement("`export` as CSV", took, "DuckDB's COPY", baseline, 2)

    # The guard's worst case: two million rows, of which half have text that starts with a minus.
    with reading(bench.database) as connection:
        (outcomes,) = chosen_relations(connection, ["bet_outcomes"], all_bets=True)
    copy = f"copy ({outcomes.select()}) to {literal(bench.folder / 'bet_outcomes.csv')}"
    arguments = ("export", "bet_outcomes", "--all", "--out", bench.folder / "all", "--db", bench.database)
    took, baseline = seconds_in_turns(
        lambda: oddsdb(*arguments),
        lambda: subprocess.run([*bare[:-1], copy], check=True, capture_output=True),
        5,
    )
    yield Measurement("`export bet_outcomes --all`", took, "DuckDB's COPY", baseline, 2)

    as_make = ("export", "--tidy", "--exclude", "poker_combo_matchups", "--out", bench.folder / "tidy")
    took = seconds(lambda: oddsdb(*as_make, "--db", bench.database))
    yield Measurement("The sheets of `make`, workbook included", took, "full floor", bench.full_floor, 4)
