"""The coin toss in the odds book."""

from oddsdb.core.charts import Page
from oddsdb.equipment.charts.shared_pages import price_list

COIN = Page(
    25,
    "Coin toss",
    "The same chance at two prices. The fair reference has no edge, and is there only to compare with.",
)

CHARTS = (price_list(COIN, "coin"),)
