"""Casino War in the odds book."""

from oddsdb.core.charts import Page
from oddsdb.equipment.charts.shared_pages import endings, two_edges

PAGE = Page(27, "Casino War", "The higher card wins. All of the edge comes from what happens after a tie.")

CHARTS = (two_edges(PAGE, "casino_war"), endings(PAGE, "casino_war"))
