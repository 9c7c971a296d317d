"""All featured bets at a glance."""

from typing import Any

import altair as alt

from oddsdb.delivery.report.chart import Chart, Page, Selector, tip

OVERVIEW = Page(
    0, "Overview", "What each bet costs, and how wildly it swings. Every figure is read from the database."
)


def _edge_and_spread(base: alt.Chart) -> Any:
    return base.mark_circle(size=70, opacity=0.7, stroke="white", strokeWidth=0.5).encode(
        x=alt.X("std_dev:Q", title="Standard deviation of one round, in stakes")
        .scale(type="symlog", constant=0.2, nice=False, padding=12)
        .axis(values=[0, 0.3, 1, 3, 10, 30, 100, 300, 1000, 10_000], format=",.1~f"),
        y=alt.Y("house_edge:Q", title="House edge")
        .scale(type="symlog", constant=0.01, zero=False, nice=False, padding=12)
        .axis(values=[-0.1, -0.01, 0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1], format="~%"),
        color=alt.Color("game:N").legend(columns=alt.ExprRef("floor(width / 95)"), symbolOpacity=1),
        tooltip=[
            tip("bet_name", "Bet"),
            tip("bet_id", "Id"),
            tip("house_edge", "House edge", ".4%"),
            tip("std_dev", "Deviation", ",.4f"),
            tip("win_probability", "Win chance", ".4~p"),
        ],
    )


CHARTS = (
    Chart(
        OVERVIEW,
        "Edge against volatility",
        "Each dot is a featured bet: the higher, the more it costs; the further right, the larger its swings.",
        """
        select bet_id, bet_name, game, house_edge, std_dev, win_probability
        from bet_metrics
        where is_featured
        order by game, bet_order
        """,
        _edge_and_spread,
        (Selector("game", "Game", everything="All games"),),
        height=440,
    ),
)
