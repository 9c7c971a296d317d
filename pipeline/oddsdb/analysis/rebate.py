"""What a refund of losses can cost the house."""

from fractions import Fraction
from typing import Unpack

import polars as pl

from oddsdb.core.bets import Method
from oddsdb.core.digits import significant
from oddsdb.core.errors import OddsError
from oddsdb.intake.values.typed import Number, parse_number, shown
from oddsdb.pricing.paid_bets import Staked, stacked
from oddsdb.pricing.resolver import BetOptions, staked_bets
from oddsdb.pricing.sources import Bets
from oddsdb.risk.walks.refund import best_stopping, brownian_stopping
from oddsdb.risk.walks.steps import Steps
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes

_FIGURES = (
    "expected_cost_units",
    "quit_ahead_units",
    "quit_behind_units",
    "expected_cost",
    "brownian_cost_units",
)
_SCHEMA = {"bet_id": str, "stake": float, "share": float, **dict.fromkeys(_FIGURES, float), "method": str}


def _row(found: Staked, refunded: Fraction) -> pl.DataFrame:
    bet, steps, unit = found.bet, Steps.of(found.bet), float(found.terms.stake)

    figures: dict[str, float] = {}
    method: Method = "exact"
    if steps.mean >= 0 and steps.moving:
        note(f"{bet.bet_id} has no house edge, so the cost grows without limit as a session gets longer.")
    else:
        best, method = best_stopping(steps, refunded)
        edge, variance = float(-steps.mean), float(steps.variance)
        smooth = brownian_stopping(edge, variance, float(refunded)).cost if variance else 0.0
        figures = dict(zip(_FIGURES, (*best, best.cost * unit, smooth), strict=True))
        if not best.cost:
            note(
                "The edge outweighs this refund from the first round, so no session costs the house anything."
            )
        if method == "bounded":
            note(
                "The exact walk is past the limit on work. The cost is a close upper bound, "
                "and the stopping points are approximate."
            )
    row = {
        "bet_id": bet.bet_id,
        "stake": unit,
        "share": float(refunded),
        **{name: significant(figure, 10) for name, figure in figures.items()},
        "method": method if bet.method == "exact" else bet.method,
    }
    return found.labelled(pl.DataFrame([row], schema=_SCHEMA))


@with_notes
def rebate(
    bet_id: Bets,
    *,
    share: Number,
    stake: Number | None = None,
    db: StrPath | None = None,
    progress: Progress = SILENT,
    **options: Unpack[BetOptions],
) -> pl.DataFrame:
    """A row for each bet: the most that refunding `share` of a session's loss costs the house, net of its edge.

    The cost is reached by stopping once `quit_ahead_units` up or `quit_behind_units` down. Without a house edge
    it has no limit, and the figures are null. `options` are the house's terms, as in `ruin`.
    """
    refunded = parse_number(share, "share", "0.2 or 20%")
    if not 1e-9 <= refunded <= 1 - 1e-9:
        raise OddsError(f"The share {shown(share)} must lie between 0 and 1. Write it like 0.2 or 20%.")
    return stacked(_row(found, refunded) for found in staked_bets(bet_id, stake, db, options))
