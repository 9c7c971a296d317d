"""Poker: heads-up push or fold."""

from functools import partial
from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Selector
from oddsdb.equipment.charts.style import BLUE, GREEN, tip
from oddsdb.games.poker.charts.hand_grid import hand_grid
from oddsdb.games.poker.charts.hands import POKER


def _range(colour: str, base: alt.Chart) -> Any:
    shades = alt.Scale(domain=[0, 1], range=["#f1f3f5", colour], interpolate="lab")
    color = alt.Color("frequency:Q", scale=shades).legend(format="%", gradientLength=220)
    tips = [
        tip("hand", "Hand"),
        tip("frequency", "Played", ".1%"),
        tip("gain", "Over folding, in big blinds", "+.3f"),
    ]
    return hand_grid(base, "frequency", color, 0.6, tips)


def _chart(action: str, colour: str, title: str, caption: str) -> Chart:
    return Chart(
        POKER,
        title,
        caption,
        f"""
        select ante_bb, stack_bb, hand, round({action}_frequency, 3) as frequency, round({action}_gain_bb, 3) as gain
        from poker_push_fold
        order by ante_bb, stack_bb, hand_order
        """,
        partial(_range, colour),
        (
            Selector("ante_bb", "Ante, in big blinds", 0),
            Selector("stack_bb", "Stack, in big blinds", 10, is_slider=True),
        ),
        height=None,
    )


CHARTS = (
    _chart(
        "push",
        BLUE,
        "Push or fold: the small blind",
        "How often each hand moves all-in at equilibrium, heads-up. The stack is counted before blind and ante.",
    ),
    _chart(
        "call",
        GREEN,
        "Push or fold: the big blind",
        "How often each hand calls that all-in at equilibrium. The stack is counted before blind and ante.",
    ),
)
