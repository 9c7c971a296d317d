"""The budgets of the stage `three_way`, and of a database that holds it."""

import shutil
from collections.abc import Iterator

from benchmarks.bench import Bench, Measurement, oddsdb, seconds
from benchmarks.queries import SCAN
from oddsdb.warehouse.reading.connections import reading

TABLE = "poker_three_way_matchups"
QUERIES = (
    ("One triple", f"from {TABLE} where hero = 'A2o' and villain = '88' and second_villain = 'QJs'", 0.5),
    ("`LIMIT 1000`", f"from {TABLE} limit 1000", 0.5),
    ("`count(*)`", f"select count(*) from {TABLE}", 1.5),
)


def measure(bench: Bench) -> Iterator[Measurement]:
    database, full_floor = bench.folder / "three_way.duckdb", bench.full_floor
    shutil.copy(bench.database, database)
    run = oddsdb("build", "three_way", "--db", database)
    yield Measurement("`build three_way`", run.seconds, "full floor", full_floor, 10)
    yield Measurement("Its peak memory", run.peak_mb, "limit", 2000, 1, "MB")
    later = oddsdb("build", "coin", "--force", "--db", database)
    yield Measurement("`build coin --force` after it", later.seconds, "full floor", full_floor, 5)

    with reading(database) as connection:

        def timed(sql: str) -> float:
            return seconds(lambda: connection.execute(sql).fetchall(), 5)

        scan = timed(f"select count(*), max(mean) from ({SCAN})")
        for work, sql, budget in QUERIES:
            yield Measurement(f"{work} of `{TABLE}`", timed(sql), "scan", scan, budget)
    database.unlink()
