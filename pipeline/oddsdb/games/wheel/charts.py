"""The wheel in the odds book."""

from oddsdb.core.charts import Page, Selector
from oddsdb.equipment.charts.shared_pages import payout_chart
from oddsdb.equipment.charts.style import in_words

CHARTS = (
    payout_chart(
        Page(
            24,
            "Wheel",
            "The segments are equally likely. A higher risk puts the same return on fewer of them.",
        ),
        "What the wheel pays",
        "Each bar is the chance of one multiplier, over all the segments that show it.",
        "wheel",
        Selector("segments", "Segments", 30),
        Selector("risk", "Risk", "Medium"),
        labels=f"split_part(variant, '_', 1)::integer as segments, {in_words('wager')} as risk",
    ),
)
