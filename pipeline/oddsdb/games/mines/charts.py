"""Mines in the odds book."""

from functools import partial

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.shared_pages import RULES_SQL, cash_out_line
from oddsdb.equipment.charts.style import SETTING

CHARTS = (
    Chart(
        Page(21, "Mines", "More mines and more picks buy a larger, rarer win. Neither removes the edge."),
        "What cashing out pays in mines",
        "Each dot is a number of safe picks. The payout rises exactly as the chance of getting that far falls.",
        f"""
        select rtp, split_part(wager, '/', 1)::integer as mines, split_part(wager, '/', 2)::integer as picks,
            top_payout_multiplier as payout, win_probability, house_edge, bet_rules
        from bet_metrics
        join {RULES_SQL} using (bet_id)
        semi join raw.mines_bets using (bet_id)
        where game = 'mines'
        order by rtp desc, mines, picks
        """,
        partial(cash_out_line, "picks", "Safe picks"),
        (SETTING, Selector("mines", "Mines", 3)),
        pays="payout",
    ),
)
