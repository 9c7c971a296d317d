"""The risk tables of all featured bets. Each distinct distribution is solved once, and kept for the next build."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from oddsdb.core.game import Table
from oddsdb.core.stage import Inputs
from oddsdb.risk.walks.steps import PERCENTILES, Steps
from oddsdb.runtime.threads import in_parallel

_RUIN = dict.fromkeys(("ruin_probability", "ruin_lower", "ruin_upper", "expected_rounds"), float) | {
    "method": str
}
COLUMNS: dict[str, dict[str, type]] = {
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


def tables(inputs: Inputs) -> Iterator[Table]:
    bets: dict[Steps, list[str]] = {}
    for bet in inputs.featured_bets():
        bets.setdefault(Steps.of(bet), []).append(bet.bet_id)
    scenarios = inputs.table("scenarios").rows()

    def solve_all(questions: list[tuple[Steps, list[tuple[int, int]]]]) -> list[Any]:
        # Numba and SciPy take longer to import than the rest takes when every answer is stored.
        from oddsdb.risk.risk_rows import solve

        return in_parallel(lambda question: solve(inputs.settings, *question), questions)

    solved = inputs.recall([(steps, scenarios) for steps in bets], solve_all)
    for name, columns in COLUMNS.items():
        rows = [
            {"bet_id": bet_id, **row}
            for bet_ids, results in zip(bets.values(), solved, strict=True)
            for bet_id in bet_ids
            for row in results[name]
        ]
        yield Table(name, pl.DataFrame(rows, schema={"bet_id": str, **columns}))
