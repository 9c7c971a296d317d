"""Three Card Poker in the odds book."""

from oddsdb.core.charts import Page
from oddsdb.equipment.charts.shared_pages import endings, two_edges

PAGE = Page(27, "Three Card Poker", "Three cards against the dealer's, with one choice: play or fold.")

CHARTS = (
    two_edges(PAGE, "three_card_poker"),
    endings(PAGE, "three_card_poker", shortened=("Dealer does not qualify with", "No qualifier,")),
)
