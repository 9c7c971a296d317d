"""Baccarat in the odds book."""

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.shared_pages import payout_chances, payout_chances_sql, price_list

BACCARAT = Page(
    25,
    "Baccarat",
    "Punto banco, off the top of a fresh shoe. The cards play themselves: only the bet is a choice.",
)

CHARTS = (
    price_list(BACCARAT, "baccarat"),
    Chart(
        BACCARAT,
        "What a baccarat bet pays",
        "Each bar is the chance of one payout. The multiplier includes the stake, so ×1 is a push that returns it.",
        payout_chances_sql("baccarat", "bet_name"),
        payout_chances,
        (Selector("bet_name", "Bet", "Baccarat: banker (8 decks)"),),
        height=70,
        row_height=28,
    ),
)
