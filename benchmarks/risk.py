"""Exact ruin against a vectorised NumPy simulation that reaches a standard error of 1e-4."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from benchmarks.bench import Bench, Measurement, seconds
from oddsdb.pricing.bet_finder import BetFinder
from oddsdb.risk.walks.steps import Ruin, Steps
from oddsdb.risk.walks.to_goal import ruin_before_goal
from oddsdb.risk.walks.within import ruin_within

WALKS = 20_000
CASES = (
    ("hilo/per_call/0.99/2/higher_or_same", 10, 20, None),
    ("limbo/0.99/1.50", 10, 20, None),
    ("limbo/0.99/1.98", 100, 200, None),
    ("limbo/0.99/2.00", 10, None, 100),
    ("limbo/0.99/100.00", 100, None, 100),
    ("limbo/0.99/100.00", 100, None, 1000),
)


def _exact(steps: Steps, bankroll: int, goal: int | None, rounds: int | None) -> Ruin:
    if goal:
        return ruin_before_goal(steps, Fraction(bankroll), Fraction(goal))
    return ruin_within(steps, [Fraction(bankroll)], [rounds or 0])[0][0]


def _simulated(steps: Steps, bankroll: int, goal: int | None, rounds: int | None) -> float:
    """In whole hundredths. It stops at the last hundredth of the walks, whose short arrays would be slow."""
    random, chance, win = np.random.default_rng(0), float(steps.chances[1]), int(100 * steps.nets[1])
    balances, ruined = np.full(WALKS, 100 * bankroll, dtype=np.int32), 0
    for _ in range(rounds or 10**9):
        balances += (random.random(len(balances)) < chance) * np.int32(win + 100) - np.int32(100)
        broke = balances < 100
        ruined += int(np.count_nonzero(broke))
        balances = balances[~broke & (balances < 100 * (goal or 10**7))]
        if len(balances) < WALKS / 100:
            break
    return ruined / WALKS


def measure(bench: Bench) -> Iterator[Measurement]:
    for bet_id, *numbers in CASES:
        steps = Steps.of(BetFinder().find(bet_id))
        bankroll, goal, rounds = numbers
        case = (steps, bankroll or 0, goal, rounds)
        ruin = _exact(*case).upper
        scale = ruin * (1 - ruin) / 1e-4**2 / WALKS
        stop = f"goal {goal}" if goal else f"{rounds:,} rounds"
        yield Measurement(
            f"Ruin of `{bet_id}`, {bankroll} units, {stop}",
            1000 * seconds(partial(_exact, *case), 9),
            "simulation, scaled",
            1000 * scale * seconds(partial(_simulated, *case)),
            100,
            "ms",
            faster=True,
        )
