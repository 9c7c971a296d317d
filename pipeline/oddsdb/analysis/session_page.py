"""The result of `session` as one HTML file, with a chart of each bet's final balances."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path

import numpy as np
import polars as pl

from oddsdb.core.chances import Notation
from oddsdb.core.digits import decimals_for, fixed, readable
from oddsdb.delivery.histogram import Bar, Histogram, bars, edges_of_bars
from oddsdb.delivery.html_page import write_html
from oddsdb.pricing.paid_bets import Staked
from oddsdb.risk.sessions import CHART_LEVELS, Ending, Session
from oddsdb.risk.walks.steps import grain

_TEMPLATE = Path(__file__).parent / "template" / "session.html"
# The bars for ruin and for the goal take at least this share of the width.
_LEAST_WIDTH = 0.03
_FEWEST_BARS = 15


def _results(asked: Session, ending: Ending) -> list[Bar]:
    """In stakes. Sessions that last all their rounds fill the ranges, and those that stop get a bar for each reason."""
    is_ruin_shown, is_goal_shown = (chance >= CHART_LEVELS[0] for chance in (ending.ruin, ending.goal))
    low, high = (ending.percentiles[level] for level in CHART_LEVELS)
    low = float(1 - asked.bankroll) if asked.bankroll and is_ruin_shown else min(low, 0)
    high = float(asked.to_goal) if asked.to_goal and is_goal_shown else max(high, 0)
    # A session that is not stopped ends a whole number of steps from the one with the worst result in every round.
    worst = asked.steps.nets[0]
    step = grain(net - worst for net in asked.steps.nets)
    # Where such results are few, a bar as wide as a step would cover many that cannot be.
    step /= ceil(_FEWEST_BARS * step / (high - low or 1))
    edges = edges_of_bars(low, high, float(asked.rounds * worst % step), float(step))
    ranges = bars(edges, np.clip(ending.curve(edges), ending.ruin, 1 - ending.goal))
    width = max(edges[1] - edges[0], _LEAST_WIDTH * (edges[-1] - edges[0]))
    ruin = Bar(edges[0] - width, edges[0], ending.ruin, is_marked=True, name="Ruin")
    goal = Bar(edges[-1], edges[-1] + width, ending.goal, is_marked=True, name="Goal")
    return ([ruin] if is_ruin_shown else []) + ranges + ([goal] if is_goal_shown else [])


def _chart(found: Staked, asked: Session, ending: Ending) -> Histogram:
    stake, start = float(found.terms.stake), float(asked.bankroll or 0)
    return Histogram(
        [
            replace(bar, start=stake * (start + bar.start), end=stake * (start + bar.end))
            for bar in _results(asked, ending)
        ]
    )


def write_page(path: Path, result: pl.DataFrame, solved: Sequence[tuple[Staked, Session, Ending]]) -> None:
    """`result` has a row for each of `solved`."""
    terms = min((found.terms for found, *_ in solved), key=lambda terms: terms.stake)
    decimals = max(terms.house.decimals or 0, 2 if terms.stake >= 0.01 else decimals_for(terms.stake, 2))
    write_html(
        path,
        _TEMPLATE,
        filters={
            "chance": Notation(2).text,
            "money": lambda amount: fixed(amount, decimals),
            "count": readable,
        },
        sessions=[
            {
                **row,
                "name": row.get("name") or found.bet.name,
                "terms": found.terms.house,
                "chart": _chart(found, asked, ending),
            }
            for row, (found, asked, ending) in zip(result.iter_rows(named=True), solved, strict=True)
        ],
    )
