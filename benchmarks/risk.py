"""Exact ruin of one bet, before a goal and within a number of rounds."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from benchmarks.bench import Bench, Measurement, seconds
from oddsdb.risk.walks.steps import Ruin, Steps
from oddsdb.risk.walks.to_goal import ruin_before_goal
from oddsdb.risk.walks.within import ruin_within
from oddsdb.warehouse.plugins.bet_finder import BetFinder

CASES = (
    ("hilo/per_call/0.99/2/higher_or_same", 10, 20, None),
    ("limbo/0.99/1.98", 100, 200, None),
    ("limbo/0.99/100.00", 100, None, 1000),
)


def _exact(steps: Steps, bankroll: int, goal: int | None, rounds: int | None) -> Ruin:
    if goal:
        return ruin_before_goal(steps, Fraction(bankroll), Fraction(goal))
    return ruin_within(steps, [Fraction(bankroll)], [rounds or 0])[0][0]


def measure(bench: Bench) -> Iterator[Measurement]:
    for bet_id, *numbers in CASES:
        steps = Steps.of(BetFinder().find(bet_id))
        bankroll, goal, rounds = numbers
        case = (steps, bankroll or 0, goal, rounds)
        stop = f"goal {goal}" if goal else f"{rounds:,} rounds"
        took = seconds(partial(_exact, *case), 9)
        yield Measurement(f"Ruin of `{bet_id}`, {bankroll} units, {stop}", 1000 * took, unit="ms")
