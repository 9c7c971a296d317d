"""Plinko in the odds book."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.style import INK, in_words, tip


def _buckets(base: alt.Chart) -> Any:
    buckets = base.encode(
        x=alt.X("bucket:O", title="Bucket, from the left").axis(labelAngle=0),
        y=alt.Y("probability:Q", title="Chance").axis(format="%", tickCount=5),
        tooltip=[
            tip("bucket", "Bucket", "d"),
            tip("payout_multiplier", "Pays", ",.4~f"),
            tip("one_in", "One in", ",.2f"),
            tip("return_contribution", "Adds to the return", ".2%"),
        ],
    )
    labels = buckets.mark_text(dy=-7, color=INK, fontSize=alt.ExprRef("width < 500 ? 8 : 11"))
    return buckets.mark_bar() + labels.encode(text=alt.Text("payout_multiplier:Q", format=".4~f"))


CHARTS = (
    Chart(
        Page(
            23,
            "Plinko",
            "The rows fix the chances. The risk level only moves the payouts towards the rare edges.",
        ),
        "Where the ball lands",
        "Each bar is a bucket's chance, with its multiplier written above it.",
        f"""
        select peg_rows, {in_words("risk_level")} as risk_level,
            bucket, payout_multiplier, probability, one_in, return_contribution
        from plinko_buckets
        order by peg_rows, bet_order, bucket
        """,
        _buckets,
        (Selector("peg_rows", "Rows", 12), Selector("risk_level", "Risk", "Medium")),
        pays="payout_multiplier",
    ),
)
