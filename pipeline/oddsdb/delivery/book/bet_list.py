"""The overview's list of featured bets, which bet_list.js draws."""

from pathlib import Path

from oddsdb.core.charts import Page, Widget
from oddsdb.equipment.charts.shared_pages import FEATURED_SQL, WIDGET_STYLE

# These keep the list to about 2 MB, whatever the settings feature. Every game keeps its first bets.
MOST_BETS, MOST_OUTCOMES = 1_500, 15_000
_LISTED = f"""(
            select bet_id
            from raw.bets
            where is_featured
            order by row_number() over (partition by game order by bet_order), game
            limit {MOST_BETS}
        )"""

_QUERIES = {
    "bets": f"""
        select bet_id, bet_name, game_label, house_edge, return_to_player, win_probability, hit_probability,
            std_dev, top_payout_multiplier, top_payout_probability, method,
            (select count(*) from raw.bets where is_featured) as featured
        from {FEATURED_SQL}
        semi join {_LISTED} using (bet_id)
        order by game_label, bet_order
        """,
    "outcomes": f"""
        select bet_id, outcome, net_units, probability, outcomes
        from (
            select *, count(*) over (partition by bet_id) as outcomes,
                row_number() over (partition by bet_id order by probability desc, outcome) as place
            from bet_outcomes
            semi join {_LISTED} using (bet_id)
            where is_featured
            order by place, bet_id
            limit {MOST_OUTCOMES}
        )
        order by bet_id, net_units desc, outcome
        """,
    "payouts": f"""
        select bet_id, payout_label
        from featured_bets
        semi join {_LISTED} using (bet_id)
        """,
    "ruin": f"""
        select bet_id, bankroll_units, goal_units, method, ruin_probability
        from risk_of_ruin
        semi join {_LISTED} using (bet_id)
        where is_featured
        order by bet_id, bankroll_units, goal_units
        """,
    "sessions": f"""
        select bet_id, rounds, expected_loss_units, method, ahead_probability
        from session_results
        semi join {_LISTED} using (bet_id)
        order by bet_id, rounds
        """,
}


def bet_list(page: Page) -> Widget:
    return Widget(
        page,
        "All featured bets",
        "Search by name, sort by any heading, and open a bet for its outcomes, metrics and risk. "
        "In blackjack, S17 means that the dealer stands on a soft 17, and H17 that the dealer hits it.",
        _QUERIES,
        Path(__file__).with_suffix(".js"),
        WIDGET_STYLE,
        optional=("payouts", "ruin", "sessions"),
    )
