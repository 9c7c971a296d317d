"""Poker: all-in equity before the flop."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Selector
from oddsdb.equipment.charts.style import tip
from oddsdb.games.poker.charts.hand_grid import hand_grid
from oddsdb.games.poker.charts.hands import POKER


def _equities(base: alt.Chart) -> Any:
    shades = alt.Scale(
        domain=[0.1, 0.5, 0.9], range=["#e08a45", "#f6f6f4", "#174b80"], clamp=True, interpolate="lab"
    )
    color = alt.Color("equity:Q", scale=shades).legend(format="%", gradientLength=220)
    return hand_grid(base, "equity", color, 0.72, [tip("hand", "Hand"), tip("equity", "Equity", ".2%")])


CHARTS = (
    Chart(
        POKER,
        "Equity before the flop",
        "Each cell is that hand's share of the pot all-in against the chosen opponent: blue is ahead, orange behind.",
        """
        select opponent, hand, round(equity, 4) as equity
        from (
            select 'A random hand' as opponent, 0 as place, hand, equity_vs_random as equity
            from poker_starting_hands
            union all
            select villain, hand_order, hero, equity
            from poker_matchups
            join poker_starting_hands on hand = villain
        )
        order by place, hand
        """,
        _equities,
        (Selector("opponent", "Against"),),
        height=None,
    ),
)
