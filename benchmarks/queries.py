"""The budgets of the queries that a BI tool fires, in scans of all outcomes."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench, Measurement, seconds
from oddsdb.warehouse.reading.connections import reading
from oddsdb.warehouse.reading.published import published_relations

BETS = ("limbo/0.99/2.50", "limbo/0.99/7777.77", "hilo/per_call/0.99/7/higher_or_same")
SCAN = "select bet_id, sum(probability * net_units) as mean from bet_outcomes group by 1"
# The budget of an average by game.
AVERAGES = (("bet_metrics", "house_edge", 1), ("risk_of_ruin", "ruin_probability", 4))


def measure(bench: Bench) -> Iterator[Measurement]:
    with reading(bench.database) as connection:

        def timed(sql: str, repeats: int = 3) -> float:
            return seconds(lambda: connection.execute(sql).fetchall(), repeats)

        scan = timed(f"select count(*), max(mean) from ({SCAN})", 5)
        in_scans = partial(Measurement, baseline_name="scan", baseline=scan)

        def slowest(work: str, queries: dict[str, list[str]], budget: float) -> Measurement:
            """Of all relations. The three queries that are slowest at the first try are timed again."""
            tried = [(timed(sql, 1), name, sql) for name, each in queries.items() for sql in each]
            took, name = max((timed(sql, 5), name) for _, name, sql in sorted(tried)[-3:])
            return in_scans(f"{work}, at its slowest in `{name}`", took, budget=budget)

        relations = {
            each.name: {column.name for column in each.columns} for each in published_relations(connection)
        }
        lookups = {
            name: [f"from {name} where bet_id = '{bet}'" for bet in BETS]
            for name, columns in relations.items()
            if "bet_id" in columns
        }
        counts = {
            name: [
                f"select count(*) from {name}",
                *([f"select distinct game from {name}"] if "game" in columns else []),
            ]
            for name, columns in relations.items()
        }
        yield slowest("One `bet_id`", lookups, 0.5)
        yield slowest("`LIMIT 1000`", {name: [f"from {name} limit 1000"] for name in relations}, 0.5)
        yield slowest("`count(*)` or `DISTINCT game`", counts, 1.5)
        for view, column, budget in AVERAGES:
            average = timed(f"select game, avg({column}) from {view} group by game")
            yield in_scans(f"An average by game of `{view}`", average, budget=budget)
