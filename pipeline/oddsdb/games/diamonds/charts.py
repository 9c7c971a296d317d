"""Diamonds in the odds book."""

from oddsdb.core.charts import Page
from oddsdb.equipment.charts.shared_pages import payout_chart

CHARTS = (
    payout_chart(
        Page(
            24,
            "Diamonds",
            "Five gems in seven colours. Most rounds are one pair, which pays less than the stake.",
        ),
        "What diamonds pays",
        "From five of a kind down to no match: the chance of each multiplier.",
        "diamonds",
    ),
)
