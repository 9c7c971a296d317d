"""Tower in the odds book."""

from functools import partial

from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.shared_pages import RULES_SQL, cash_out_line
from oddsdb.equipment.charts.style import SETTING, in_words

CHARTS = (
    Chart(
        Page(
            22, "Tower", "Every level and difficulty has the same edge. They differ in how rare the win is."
        ),
        "What cashing out pays in the tower",
        "Each dot is a level. Every step up multiplies the payout by the same factor, so the line is straight.",
        f"""
        select rtp, {in_words("variant")} as difficulty, split_part(wager, '_', 2)::integer as level,
            top_payout_multiplier as payout, win_probability, house_edge, bet_rules
        from bet_metrics
        join {RULES_SQL} using (bet_id)
        semi join raw.tower_bets using (bet_id)
        where game = 'tower'
        order by rtp desc, bet_order
        """,
        partial(cash_out_line, "level", "Level"),
        (SETTING, Selector("difficulty", "Difficulty", "Medium")),
        pays="payout",
    ),
)
