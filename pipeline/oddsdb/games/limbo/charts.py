"""Limbo: chances and droughts."""

from pathlib import Path
from typing import Any

import altair as alt

from oddsdb.core.charts import MAIN_GAMES, Chart, Page
from oddsdb.equipment.charts.shared_pages import calculator
from oddsdb.equipment.charts.style import SETTING, legend_columns, log_axis, tip

LIMBO = Page(
    20,
    "Limbo",
    "Every target costs the same. A higher one buys larger, rarer wins and longer waits.",
    group=MAIN_GAMES,
    number_key="target",
)


def _chance(base: alt.Chart) -> Any:
    return base.mark_line(point=alt.OverlayMarkDef(size=70)).encode(
        x=alt.X("target:Q", title="Target", axis=log_axis(",")).scale(type="log"),
        y=alt.Y("win_probability:Q", title="Chance of winning", axis=log_axis("~p")).scale(
            type="log", nice=False, padding=10
        ),
        tooltip=[
            tip("target", "Target", ",.2f"),
            tip("win_probability", "Chance", ".4~p"),
            tip("one_in", "One in", ",.2f"),
            tip("house_edge", "House edge", ".2%"),
            tip("std_dev", "Standard deviation", ",.4f"),
        ],
    )


def _droughts(base: alt.Chart) -> Any:
    sessions = base.encode(
        x=alt.X("rounds:Q", title="Rounds played", axis=log_axis(",")).scale(type="log", nice=False),
        y=alt.Y("no_win_probability:Q", title="Chance of no win at all").axis(format="%", tickCount=5),
    )
    lines = sessions.mark_line(interpolate="monotone").encode(stroke=alt.Stroke("target:N", legend=None))
    return lines + sessions.mark_point(size=80, filled=True, opacity=1).encode(
        color=alt.Color("target:N").legend(
            labelExpr="'×' + format(datum.value, ',')", columns=legend_columns(80)
        ),
        shape="target:N",
        tooltip=[
            tip("target", "Target", ",.2f"),
            tip("rounds", "Rounds", ","),
            tip("no_win_probability", "No win, with unlimited money", ".4~p"),
            tip("rounds_for_95", "Rounds for a 95% chance of a win", ","),
        ],
    )


CHARTS = (
    calculator(
        LIMBO,
        "Your own target",
        "Any target from 1.01 to 1,000,000, at a flat stake. Play stops at ruin, at the goal or after the rounds. "
        "Leave the bankroll empty for unlimited money.",
        {"settings": "select distinct rtp from limbo_targets where is_featured order by rtp desc"},
        Path(__file__).with_name("limbo_calculator.js"),
    ),
    Chart(
        LIMBO,
        "Chance by target",
        "The chance of a win falls exactly as the target rises, so chance times payout stays at the RTP.",
        """
        select rtp, target, win_probability, one_in, house_edge, std_dev
        from limbo_targets
        where is_featured
        order by rtp desc, target
        """,
        _chance,
        (SETTING,),
        pays="target",
    ),
    Chart(
        LIMBO,
        "Droughts",
        "Each line is one target, and shows how likely a session with unlimited money passes without a single win.",
        """
        select rtp, target, rounds, rounds_for_95, no_win_probability
        from limbo_hit_chances
        where target >= 10
        order by rtp desc, target, rounds
        """,
        _droughts,
        (SETTING,),
        pays="target",
    ),
)
