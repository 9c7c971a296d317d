"""Crash in the odds book."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page
from oddsdb.equipment.charts.style import SETTING, log_axis, tip


def _still_running(base: alt.Chart) -> Any:
    return base.mark_line(point=alt.OverlayMarkDef(size=50)).encode(
        x=alt.X("target:Q", title="Cash-out (log scale)", axis=log_axis(",")).scale(type="log"),
        y=alt.Y("win_probability:Q", title="Chance that the round gets there").axis(format="%", tickCount=5),
        tooltip=[
            tip("target", "Cash-out", ",.2f"),
            tip("win_probability", "Chance", ".4~p"),
            tip("house_edge", "House edge", ".2%"),
        ],
    )


CHARTS = (
    Chart(
        Page(21, "Crash", "A fixed cash-out has the odds of limbo, and every cash-out has the same edge."),
        "How far a round gets",
        "Each dot is a customary cash-out. About half of all rounds crash before ×2.",
        """
        select rtp, top_payout_multiplier as target, win_probability, house_edge
        from bet_metrics
        semi join raw.crash_bets using (bet_id)
        where game = 'crash'
        order by rtp desc, target
        """,
        _still_running,
        (SETTING,),
        pays="target",
    ),
)
