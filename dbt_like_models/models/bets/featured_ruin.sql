select
    bets.bet_id,
    bets.game,
    bets.game_label,
    bets.family,
    bets.family_label,
    bets.bet_name,
    bets.variant,
    bets.variant_label,
    bets.wager,
    bets.wager_label,
    bets.rtp,
    bets.is_headline,
    bets.is_fair,
    bets.sort_order,
    concat(
        ruin.bankroll_units, case when ruin.bankroll_units = 1 then ' unit to ' else ' units to ' end, ruin.goal_units
    ) as scenario,
    (dense_rank() over (order by ruin.bankroll_units, ruin.goal_units))::integer as scenario_order,
    ruin.bankroll_units,
    ruin.goal_units,
    bets.house_edge,
    ruin.ruin_probability,
    ruin.ruin_lower,
    ruin.ruin_upper,
    ruin.expected_rounds,
    ruin.method,
    bets.is_side_bet,
    bets.full_name,
    bets.search_words
from {{ ref('risk_of_ruin') }} as ruin
inner join {{ ref('featured_bets') }} as bets on ruin.bet_id = bets.bet_id
where ruin.is_featured
order by bets.sort_order, scenario_order
