"""Lotto in the odds book."""

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.shared_pages import odds_bars

LOTTO = Page(28, "Lotto", "One ticket against the draw. No choice of numbers is likelier than another.")

CHARTS = (
    Chart(
        LOTTO,
        "Lotto matches",
        "The odds of each result for one ticket, on a log scale. 5 + 1 is five main numbers and one bonus ball.",
        """
        select
            draw_format,
            matches || case when bonus_draws > 0 then ' + ' || bonus_matches else '' end as result,
            probability,
            one_in
        from lotto_matches
        order by draw_format, matches desc, bonus_matches desc
        """,
        lambda base: odds_bars(base, "Matches"),
        (Selector("draw_format", "Format", "6 of 49 + bonus"),),
    ),
)
