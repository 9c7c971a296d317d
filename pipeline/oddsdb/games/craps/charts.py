"""Craps in the odds book."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.shared_pages import edge_bars, price_list
from oddsdb.equipment.charts.style import tip

CRAPS = Page(25, "Craps", "The same bet can have several prices, and the same price several names.")


def _odds(base: alt.Chart) -> Any:
    tips = (
        tip("house_edge_per_wagered", "Per unit wagered", ".4%"),
        tip("average_wager_units", "Average wager", ".3f"),
        tip("std_dev", "Standard deviation", ".4f"),
    )
    return edge_bars("odds", "house_edge_per_wagered", "Edge per unit wagered", base, *tips)


CHARTS = (
    Chart(
        CRAPS,
        "Craps odds",
        "Odds spread the same expected loss over more money. The loss per round stays, and the swings grow.",
        """
        select if(wager like 'pass%', 'Pass', 'Don''t pass') as line,
            coalesce(nullif(split_part(bet_name, ' with ', 2), ''), 'No odds') as odds,
            bet_name, house_edge, house_edge_per_wagered, average_wager_units, std_dev
        from craps_bets
        where split_part(wager, '/', 1) in ('pass', 'dont_pass')
        order by bet_order
        """,
        _odds,
        (Selector("line", "Line"),),
        height=240,
    ),
    price_list(CRAPS, "craps"),
)
