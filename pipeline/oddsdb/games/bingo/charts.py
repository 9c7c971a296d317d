"""Bingo in the odds book."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page
from oddsdb.equipment.charts.style import in_words, tip

BINGO = Page(28, "Bingo", "How many calls a card needs. No card is likelier to win than another.")


def _calls(base: alt.Chart) -> Any:
    patterns = ["Line", "Corners", "Blackout"]
    return base.mark_line(point=alt.OverlayMarkDef(size=40)).encode(
        x=alt.X("balls_drawn:Q", title="Balls called").scale(domain=[0, 75], nice=False),
        y=alt.Y("cumulative_probability:Q", title="Chance that the card has it").axis(
            format="%", tickCount=5
        ),
        color=alt.Color("pattern:N").scale(domain=patterns),
        shape=alt.Shape("pattern:N").scale(domain=patterns),
        tooltip=[
            tip("pattern", "Pattern"),
            tip("balls_drawn", "Balls called", "d"),
            tip("cumulative_probability", "By this call", ".4~p"),
            tip("probability", "On this call", ".4~p"),
        ],
    )


CHARTS = (
    Chart(
        BINGO,
        "Bingo calls",
        "One 75-ball card with a free centre. Cards in one game share their calls, so these chances do not "
        "combine as if the cards were independent.",
        f"""
        select {in_words("pattern")} as pattern, balls_drawn, probability, cumulative_probability
        from bingo_calls
        order by pattern, balls_drawn
        """,
        _calls,
    ),
)
