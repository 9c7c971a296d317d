"""Let It Ride in the odds book."""

from oddsdb.core.charts import Page
from oddsdb.equipment.charts.shared_pages import endings, two_edges

PAGE = Page(
    27,
    "Let It Ride",
    "Three equal bets on a five-card hand, of which two may be pulled back. A unit is one of the three.",
)

CHARTS = (two_edges(PAGE, "let_it_ride"), endings(PAGE, "let_it_ride"))
