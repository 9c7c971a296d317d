"""Ruin of every win-or-lose bet in vector lanes, against the scalar win-by-win walk on a sample."""

import random
from collections.abc import Iterator
from fractions import Fraction

from benchmarks.bench import Bench, Measurement, seconds
from oddsdb.risk.walks.kernels import by_wins
from oddsdb.risk.win_or_lose import questions, solve_all
from oddsdb.warehouse.reading.connections import reading
from oddsdb.warehouse.stored_bets import read_win_or_lose_bets

SAMPLE = 2_000


def _plain(bankroll: int, goal: int, chance: float, win: str) -> float:
    top, bottom = Fraction(win).as_integer_ratio()
    return by_wins(top, bottom, chance, 1 - chance, (goal - 1) * bottom, (bankroll - 1) * bottom, 10**9)[0]


def measure(bench: Bench) -> Iterator[Measurement]:
    with reading(bench.database) as connection:
        scenarios = connection.sql("from raw.scenarios").fetchall()
        bets = read_win_or_lose_bets(connection, max(goal for _, goal in scenarios))
    batches = questions(bets, scenarios)
    walks = [(b.bankroll, b.goal, chance, win) for b in batches for chance, win, _ in b.walks]
    sample = random.Random(0).sample(walks, SAMPLE)
    plain = seconds(lambda: [_plain(*walk) for walk in sample]) * len(walks) / SAMPLE
    took = seconds(lambda: solve_all(batches))
    work = f"Ruin of all {len(walks):,} win-or-lose walks"
    yield Measurement(work, took, f"a scalar walk, scaled from {SAMPLE:,}", plain, 25, faster=True)
