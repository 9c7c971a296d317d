"""Baccarat in the odds book."""

from oddsdb.core.charts import Page, Selector
from oddsdb.equipment.charts.shared_pages import payout_chart, price_list

BACCARAT = Page(
    25,
    "Baccarat",
    "Punto banco, off the top of a fresh shoe. The cards play themselves: only the bet is a choice.",
)

CHARTS = (
    price_list(BACCARAT, "baccarat"),
    payout_chart(
        BACCARAT,
        "What a baccarat bet pays",
        "Each bar is the chance of one payout. The multiplier includes the stake, so ×1 is a push that returns it.",
        "baccarat",
        Selector("bet_name", "Bet", "Baccarat: banker (8 decks)"),
    ),
)
