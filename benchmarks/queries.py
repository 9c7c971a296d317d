"""The budgets of the queries that a BI tool fires, in scans of all outcomes."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench, Measurement, seconds
from oddsdb.warehouse.reading.connections import reading

BETS = ("limbo/0.99/2.50", "limbo/0.99/7777.77", "hilo/per_call/0.99/7/higher_or_same")
SCAN = "select bet_id, sum(probability * net_units) as mean from bet_outcomes group by 1"
# The relations with a row or more for every bet, and the budget of an average by game where there is one.
LARGE = ("bets", "bet_outcomes", "bet_metrics", "risk_of_ruin")
AVERAGES = (("bet_metrics", "house_edge", 1), ("risk_of_ruin", "ruin_probability", 4))


def measure(bench: Bench) -> Iterator[Measurement]:
    with reading(bench.database) as connection:

        def timed(sql: str, repeats: int = 3) -> float:
            return seconds(lambda: connection.execute(sql).fetchall(), repeats)

        scan = timed(f"select count(*), max(mean) from ({SCAN})", 5)
        in_scans = partial(Measurement, baseline_name="scan", baseline=scan)
        for view in LARGE:
            lookup = max(timed(f"from {view} where bet_id = '{bet}'", 9) for bet in BETS)
            yield in_scans(f"One `bet_id` in `{view}`", lookup, budget=0.5)
            yield in_scans(f"`LIMIT 1000` of `{view}`", timed(f"from {view} limit 1000"), budget=0.5)
            counting = max(timed(f"select {what} from {view}") for what in ("count(*)", "distinct game"))
            yield in_scans(f"`count(*)` or `DISTINCT game` of `{view}`", counting, budget=1.5)
        for view, column, budget in AVERAGES:
            average = timed(f"select game, avg({column}) from {view} group by game")
            yield in_scans(f"An average by game of `{view}`", average, budget=budget)
