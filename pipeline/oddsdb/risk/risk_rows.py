"""Solves one distribution for every row that the risk stage stores."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import exp, sqrt
from typing import Any

from scipy.special import log_ndtr

from oddsdb.core.chances import uncertain
from oddsdb.core.game import Settings
from oddsdb.risk.totals import session_result
from oddsdb.risk.walks.steps import Ruin, Steps, TooLargeError
from oddsdb.risk.walks.to_goal import ruin_before_goal
from oddsdb.risk.walks.within import ruin_within

Rows = list[dict[str, Any]]

# A build gives each bet's sessions less work than a single question gets.
SESSION_WORK = 4e9


def normal_ruin_within(steps: Steps, bankroll: int, rounds: int) -> float | None:
    """The textbook figure: the first passage of a Brownian motion with the bet's mean and variance."""
    if not steps.variance:
        return None
    loss, spread = float(-steps.mean * rounds), sqrt(steps.variance * rounds)
    reflected = 2 * loss * bankroll / spread**2 + log_ndtr((-bankroll - loss) / spread)
    return uncertain(exp(log_ndtr((loss - bankroll) / spread)) + exp(min(reflected, 0)))


def _to_goal(steps: Steps, scenarios: list[tuple[int, int]]) -> Iterator[dict[str, Any]]:
    for bankroll, goal in scenarios:
        # Without a row, the view keeps its own bounds.
        with suppress(TooLargeError):
            walk = steps, Fraction(bankroll), Fraction(goal)
            ruin = ruin_before_goal(*walk).qualified(*walk, rounds=None)
            yield {"bankroll_units": bankroll, "goal_units": goal, **ruin.columns()}


def _within(steps: Steps, bankrolls: tuple[int, ...], horizons: tuple[int, ...]) -> Iterator[dict[str, Any]]:
    try:
        solved = ruin_within(steps, list(map(Fraction, bankrolls)), horizons, limit=SESSION_WORK)
    except TooLargeError:
        solved = [[Ruin(0, 1, None)] * len(bankrolls)] * len(horizons)
    for rounds, by_bankroll in zip(horizons, solved, strict=True):
        for bankroll, ruin in zip(bankrolls, by_bankroll, strict=True):
            textbook = normal_ruin_within(steps, bankroll, rounds)
            yield {
                "bankroll_units": bankroll,
                "rounds": rounds,
                "ruin_normal_approx": textbook,
                **ruin.qualified(steps, Fraction(bankroll), None, rounds).columns(),
            }


def solve(settings: Settings, steps: Steps, scenarios: list[tuple[int, int]]) -> dict[str, Rows]:
    return {
        "risk_to_goal": list(_to_goal(steps, scenarios)),
        "risk_within": list(_within(steps, settings["session_bankrolls"], settings["session_rounds"])),
        "risk_totals": [
            {"rounds": rounds, **session_result(steps, rounds)} for rounds in settings["result_rounds"]
        ],
    }
