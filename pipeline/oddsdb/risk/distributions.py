"""The risk rows that are solved one distribution at a time. Each answer is kept for the next build."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import polars as pl

from oddsdb.core.game import Table
from oddsdb.core.stage import Inputs
from oddsdb.risk.walks.steps import PERCENTILES, Steps
from oddsdb.runtime.threads import in_parallel

# This takes in paytables as people write them. Bets with hundreds of payouts are slow even to read.
_MOST_PAYOUTS = 16
# In nanoseconds on one core, estimated, for each bet and scenario.
_WORK = 2e8
_RUIN = dict.fromkeys(("ruin_probability", "ruin_lower", "ruin_upper", "expected_rounds"), float) | {
    "method": str
}
_COLUMNS: dict[str, dict[str, type]] = {
    "risk_to_goal": {"bankroll_units": int, "goal_units": int, **_RUIN},
    "risk_within": {"bankroll_units": int, "rounds": int, "ruin_normal_approx": float, **_RUIN},
    "risk_totals": {
        "rounds": int,
        "ahead_probability": float,
        "outside_band_probability": float,
        **{f"net_p{percent:02d}_units": float for percent in PERCENTILES},
        "method": str,
    },
}


def featured_tables(inputs: Inputs) -> Iterator[Table]:
    bets: dict[Steps, list[str]] = {}
    for bet in inputs.featured_bets():
        bets.setdefault(Steps.of(bet), []).append(bet.bet_id)
    scenarios = inputs.table("scenarios").rows()

    def solve_all(questions: list[tuple[Steps, list[tuple[int, int]]]]) -> list[Any]:
        # Numba and SciPy take longer to import than the rest takes when every answer is stored.
        from oddsdb.risk.risk_rows import solve

        return in_parallel(lambda question: solve(inputs.settings, *question), questions)

    solved = inputs.recall([(steps, scenarios) for steps in bets], solve_all)
    for name, columns in _COLUMNS.items():
        rows = [
            {"bet_id": bet_id, **row}
            for bet_ids, results in zip(bets.values(), solved, strict=True)
            for bet_id in bet_ids
            for row in results[name]
        ]
        yield Table(name, pl.DataFrame(rows, schema={"bet_id": str, **columns}))


def _solve_quickly(steps: Steps, scenarios: list[tuple[int, int]]) -> list[dict[str, Any]]:
    """A walk that is too long gets no row, and the view keeps its own bounds."""
    from oddsdb.risk.walks.to_goal import solve_within_limit

    return [
        {"bankroll_units": bankroll, "goal_units": goal, **ruin.columns()}
        for bankroll, goal in scenarios
        if (ruin := solve_within_limit(steps, Fraction(bankroll), Fraction(goal), _WORK))
    ]


def few_payout_rows(inputs: Inputs, scenarios: list[tuple[int, int]]) -> pl.DataFrame:
    """Rows for `risk_to_goal`, of the bets that are neither featured nor win-or-lose, where that is quick."""
    bets = inputs.bets_of_few_payouts(_MOST_PAYOUTS) if scenarios else []
    solved = inputs.recall(
        [(Steps.of(bet), scenarios) for bet in bets],
        lambda questions: in_parallel(lambda question: _solve_quickly(*question), questions),
    )
    rows = [{"bet_id": bet.bet_id, **row} for bet, found in zip(bets, solved, strict=True) for row in found]
    return pl.DataFrame(rows, schema={"bet_id": str, **_COLUMNS["risk_to_goal"]})
