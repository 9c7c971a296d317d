"""Dice in the odds book."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.shared_pages import RULES_SQL
from oddsdb.equipment.charts.style import SETTING, tip

DICE = Page(24, "Dice", "The online game of rolling under a mark, and the totals of ordinary dice.")


def _rolls(base: alt.Chart) -> Any:
    return base.mark_circle(size=45).encode(
        x=alt.X("roll_under:Q", title="Roll under"),
        y=alt.Y("house_edge:Q", title="House edge").scale(zero=False, padding=10).axis(format=".2~%"),
        tooltip=[
            tip("roll_under", "Roll under", ".2f"),
            tip("payout_multiplier", "Pays", ".2f"),
            tip("house_edge", "House edge", ".4%"),
        ],
    )


def _totals(base: alt.Chart) -> Any:
    return base.mark_bar().encode(
        x=alt.X("total:O", title="Total").axis(labelAngle=0),
        y=alt.Y("probability:Q", title="Chance").axis(format="%", tickCount=5),
        tooltip=[
            tip("total", "Total"),
            tip("probability", "Chance", ".4~p"),
            tip("probability_fraction", "As a fraction"),
            tip("one_in", "One in", ".2f"),
        ],
    )


CHARTS = (
    Chart(
        DICE,
        "What the floor costs in roll-under dice",
        "Payouts are floored to two decimals. The lost fraction of a cent weighs most on the likeliest rolls.",
        f"""
        select rtp, roll_under, payout_multiplier, house_edge, bet_rules
        from dice_rolls
        join {RULES_SQL} using (bet_id)
        where roll_under = floor(roll_under)
        order by rtp desc, roll_under
        """,
        _rolls,
        (SETTING,),
        pays="payout_multiplier",
    ),
    Chart(
        DICE,
        "Dice totals",
        "One die is flat, two make a triangle, and three begin to make a bell.",
        """
        select dice, total, probability, probability_fraction, one_in
        from dice_totals
        order by dice, total
        """,
        _totals,
        (Selector("dice", "Dice", 2),),
        height=260,
    ),
)
