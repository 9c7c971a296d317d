"""The page on which a reader asks about a session of their own, for any featured bet."""

from pathlib import Path

from oddsdb.core.charts import Page
from oddsdb.delivery.book.overview import LISTED_SQL, MOST_OUTCOMES
from oddsdb.equipment.charts.shared_pages import FEATURED_SQL, calculator

SESSION = Page(
    1, "Session", "What happens to your own bankroll at a flat stake, solved from the bet's outcomes as paid."
)

_QUERIES = {
    "offers": f"""
        select name, bet_id, stake, decimals, rounding, columns('^(max_.*|cashback)$'),
            decimals is not null as states_decimals
        from raw.oddsdb_house_games
        semi join {LISTED_SQL} using (bet_id)
        order by house_order
        """,
    "bets": f"""
        select bet_id, featured.bet_name, game_label, featured.method, featured.method_reason,
            bet_rules, is_paid_in_parts, has_best_play,
            (select count(*) from raw.bets where is_featured) as featured
        from {FEATURED_SQL} as featured
        join raw.bets using (bet_id)
        semi join {LISTED_SQL} using (bet_id)
        order by game_label, featured.bet_order
        """,
    # A bet has all its payouts or none. Those with the most are left out first, and the calculator declines them.
    "payouts": f"""
        with payouts as (
            select bet_id, net_units_fraction as net_units, fsum(probability) as probability,
                count(*) over (partition by bet_id) as payouts
            from bet_outcomes
            semi join {LISTED_SQL} using (bet_id)
            where is_featured and probability > 0
            group by bet_id, net_units_fraction
        )
        select bet_id, net_units, probability
        from payouts
        qualify count(*) over (order by payouts, bet_id) <= {MOST_OUTCOMES}
        order by bet_id, net_units
        """,
}

CHARTS = (
    calculator(
        SESSION,
        "Your own session",
        "Play stops at ruin, which is a balance below one stake, at the goal, or after the rounds. The goal is a "
        "balance. Leave the bankroll empty for unlimited money, and the goal is then a profit.",
        _QUERIES,
        Path(__file__).with_name("session_calculator.js"),
        optional=("offers",),
    ),
)
