"""Ruin before each goal for the bets that are neither featured nor win-or-lose, where that is quick."""

from fractions import Fraction
from typing import Any

import polars as pl

from oddsdb.core.stage import Inputs
from oddsdb.risk.featured import COLUMNS
from oddsdb.risk.walks.steps import Steps
from oddsdb.runtime.threads import in_parallel

# This takes in paytables as people write them. Bets with hundreds of payouts are slow even to read.
_MOST_PAYOUTS = 16
# In nanoseconds on one core, estimated, for each bet and scenario.
_WORK = 2e8


def _solve(steps: Steps, scenarios: list[tuple[int, int]]) -> list[dict[str, Any]]:
    """A walk that is too long gets no row, and the view keeps its own bounds."""
    from oddsdb.risk.walks.to_goal import solve_within_limit

    return [
        {"bankroll_units": bankroll, "goal_units": goal, **ruin.columns()}
        for bankroll, goal in scenarios
        if (ruin := solve_within_limit(steps, Fraction(bankroll), Fraction(goal), _WORK))
    ]


def ruin_rows(inputs: Inputs, scenarios: list[tuple[int, int]]) -> pl.DataFrame:
    """Rows for `risk_to_goal`."""
    bets = inputs.bets_of_few_payouts(_MOST_PAYOUTS) if scenarios else []
    solved = inputs.recall(
        [(Steps.of(bet), scenarios) for bet in bets],
        lambda questions: in_parallel(lambda question: _solve(*question), questions),
    )
    rows = [{"bet_id": bet.bet_id, **row} for bet, found in zip(bets, solved, strict=True) for row in found]
    return pl.DataFrame(rows, schema={"bet_id": str, **COLUMNS["risk_to_goal"]})
