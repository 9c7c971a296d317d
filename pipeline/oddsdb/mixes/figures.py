"""One row of the result of `hold`."""

from fractions import Fraction
from typing import Any

import polars as pl

from oddsdb.core.chances import rounded_chance
from oddsdb.mixes.pools import Pool
from oddsdb.mixes.verdicts import Verdict

TOTAL = "total"
PERCENTILES = {"win_p01": 0.01, "win_p05": 0.05, "win_p50": 0.5, "win_p95": 0.95, "win_p99": 0.99}
# Those after `method` appear only where some row has them.
COLUMNS = pl.Schema(
    {
        "rounds": pl.Int64,
        **dict.fromkeys(("turnover", "theoretical_win", "win_std_dev", *PERCENTILES), pl.Float64),
        "loss_probability": pl.Float64,
        "method": pl.String,
        "actual_win": pl.Float64,
        "p_value": pl.Float64,
        "verdict": pl.String,
        **dict.fromkeys(("drop", "theoretical_hold", "hold"), pl.Float64),
        "file_row": pl.String,
        "to_settle": pl.String,
    }
)


def _clean(value: float | Fraction, digits: int = 14) -> float:
    """Without the noise of doubles. Adding 0.0 turns -0.0 into 0.0."""
    return float(f"{float(value):.{digits}g}") + 0.0


def figures_of(pool: Pool, judged: Verdict | None) -> dict[str, Any]:
    """The columns that the pool has, and the `resolution` of its distribution."""
    total, extra = pool.total(), pool.extra_win
    row: dict[str, Any] = {
        "rounds": pool.rounds,
        "turnover": float(pool.turnover),
        "theoretical_win": _clean(pool.theoretical_win),
        "win_std_dev": _clean(pool.std_dev, 12),
        **{name: _clean(total.percentile(chance) + extra) for name, chance in PERCENTILES.items()},
        "loss_probability": rounded_chance(total.below(-extra), 10),
    }
    is_exact = total.method == "exact" and pool.is_fully_known and all(paid.is_exact for paid in pool.played)
    row |= {"method": "exact" if is_exact else "approximate", "resolution": total.resolution}
    if judged and pool.win is not None:
        row |= {
            "actual_win": float(pool.win),
            "p_value": _clean(judged.p_value, 6),
            "verdict": judged.verdict,
        }
    if judged and judged.to_settle:
        row["to_settle"] = judged.to_settle
    if pool.drop is not None:
        row["drop"] = float(pool.drop)
    if pool.drop:
        row["theoretical_hold"] = _clean(pool.theoretical_win / pool.drop, 12)
    if pool.drop and pool.win is not None:
        row["hold"] = _clean(pool.win / pool.drop, 12)
    return row
