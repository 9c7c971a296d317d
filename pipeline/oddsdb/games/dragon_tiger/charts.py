"""Dragon Tiger in the odds book."""

from oddsdb.core.charts import Page, Selector
from oddsdb.equipment.charts.shared_pages import payout_chart, price_list

PAGE = Page(25, "Dragon Tiger", "One card to each side, off the top of a fresh shoe. The higher card wins.")

CHARTS = (
    price_list(PAGE, "dragon_tiger"),
    payout_chart(
        PAGE,
        "What a Dragon Tiger bet pays",
        "Each bar is the chance of one payout. The multiplier includes the stake, so ×0.5 returns half of it.",
        "dragon_tiger",
        Selector("bet_name", "Bet"),
    ),
)
