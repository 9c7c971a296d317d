"""Roulette in the odds book."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page
from oddsdb.equipment.charts.shared_pages import RULES_SQL, edge_bars
from oddsdb.equipment.charts.style import in_words, tip

ROULETTE = Page(25, "Roulette", "The choice of wheel matters far more than the choice of numbers.")


def _wheels(base: alt.Chart) -> Any:
    bars = edge_bars("wager", "house_edge", "House edge", base, tip("std_dev", "Standard deviation", ".4f"))
    return bars.encode(yOffset=alt.YOffset("wheel:N", sort=None), color=alt.Color("wheel:N", sort=None))


CHARTS = (
    Chart(
        ROULETTE,
        "Three roulette wheels",
        "The wheel sets the price: a second zero nearly doubles it, and la partage halves it on even-money bets.",
        f"""
        select {in_words("wheel")} as wheel, {in_words("wager")} as wager, bet_name, house_edge, std_dev, bet_rules
        from roulette_bets
        join {RULES_SQL} using (bet_id)
        where roulette_bets.wager in ('straight_up', 'corner', 'dozen', 'red', 'first_four', 'top_line')
        order by bet_order
        """,
        _wheels,
    ),
)
