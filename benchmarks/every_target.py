"""Ruin of every win-or-lose bet of a default build."""

from collections.abc import Iterator

from benchmarks.bench import Bench, Measurement, seconds
from oddsdb.risk.win_or_lose import questions, solve_all
from oddsdb.warehouse.reading.connections import reading
from oddsdb.warehouse.stored_bets import read_win_or_lose_bets


def measure(bench: Bench) -> Iterator[Measurement]:
    with reading(bench.database) as connection:
        scenarios = connection.sql("from raw.scenarios").fetchall()
        bets = read_win_or_lose_bets(connection, max(goal for _, goal in scenarios))
    batches = questions(bets, scenarios)
    walks = sum(len(batch.walks) for batch in batches)
    yield Measurement(f"Ruin of all {walks:,} win-or-lose walks", seconds(lambda: solve_all(batches)))
