"""The wheel in the odds book."""

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.shared_pages import payout_chances, payout_chances_sql
from oddsdb.equipment.charts.style import in_words

CHARTS = (
    Chart(
        Page(
            24,
            "Wheel",
            "The segments are equally likely. A higher risk puts the same return on fewer of them.",
        ),
        "What the wheel pays",
        "Each bar is the chance of one multiplier, over all the segments that show it.",
        payout_chances_sql(
            "wheel", f"split_part(variant, '_', 1)::integer as segments, {in_words('wager')} as risk"
        ),
        payout_chances,
        (Selector("segments", "Segments", 30), Selector("risk", "Risk", "Medium")),
        height=70,
        row_height=28,
    ),
)
