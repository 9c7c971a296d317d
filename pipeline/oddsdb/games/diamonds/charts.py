"""Diamonds in the odds book."""

from oddsdb.core.charts import Chart, Page
from oddsdb.equipment.charts.shared_pages import payout_chances, payout_chances_sql

CHARTS = (
    Chart(
        Page(
            24,
            "Diamonds",
            "Five gems in seven colours. Most rounds are one pair, which pays less than the stake.",
        ),
        "What diamonds pays",
        "From five of a kind down to no match: the chance of each multiplier.",
        payout_chances_sql("diamonds", "bet_name"),
        payout_chances,
        height=260,
    ),
)
