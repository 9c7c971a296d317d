"""Sic bo in the odds book."""

from oddsdb.core.charts import Page, Selector
from oddsdb.equipment.charts.shared_pages import payout_chart, price_list

SIC_BO = Page(25, "Sic bo", "One throw of three dice, and bets of very different prices side by side.")

CHARTS = (
    price_list(SIC_BO, "sic_bo"),
    payout_chart(
        SIC_BO,
        "What a sic bo bet pays",
        "Each bar is the chance of one payout. The multiplier includes the stake, so ×2 is 1 to 1.",
        "sic_bo",
        Selector("bet_name", "Bet", "Sic bo: single face"),
    ),
)
