"""Keno in the odds book."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.shared_pages import odds_bars, payout_chart
from oddsdb.equipment.charts.style import in_words, tip

KENO = Page(
    28, "Keno", "Numbered balls, drawn without replacement. No choice of numbers is likelier than another."
)

KENO_FORMAT = Selector("draw_format", "Format", "20 of 80")
_LEVEL = in_words("split_part(bet_id, '/', 3)")


def _edges(base: alt.Chart) -> Any:
    return base.mark_bar().encode(
        x=alt.X("picks:O", title="Spots picked").axis(labelAngle=0),
        y=alt.Y("house_edge:Q", title="House edge").axis(format="%", tickCount=5),
        tooltip=[
            tip("picks", "Spots", "d"),
            tip("house_edge", "House edge", ".2%"),
            tip("hit_probability", "Any payout", ".4~p"),
            tip("std_dev", "Standard deviation", ",.2f"),
        ],
    )


CHARTS = (
    Chart(
        KENO,
        "Keno catches",
        "The odds of exactly this many catches, on a log scale: a longer bar is rarer. No paytable changes them.",
        """
        select draw_format, picks, catches::varchar as result, probability, one_in
        from keno_catches
        order by balls, draws, picks, catches desc
        """,
        lambda base: odds_bars(base, "Catches"),
        (KENO_FORMAT, Selector("picks", "Spots", 10)),
        height=380,
    ),
    Chart(
        KENO,
        "Keno house edge",
        "What a ticket costs on average. The paytable is an example, unless the settings replace it.",
        """
        select draw_format, picks, house_edge, hit_probability, std_dev
        from keno_bets
        order by balls, draws, picks
        """,
        _edges,
        (KENO_FORMAT,),
        height=380,
    ),
    payout_chart(
        KENO,
        "Keno, 10 of 40",
        "The online game: the chance of each multiplier, by risk level and number of spots.",
        "keno",
        Selector("level", "Risk", "Classic"),
        Selector("picks", "Spots", 5),
        labels=f"{_LEVEL} as level, split_part(bet_id, '/', 4)::integer as picks",
        where="bet_id like 'keno/10_of_40/%/%'",
    ),
)
