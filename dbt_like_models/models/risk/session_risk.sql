select
    bet_id,
    bets.game,
    bets.bet_name,
    walks.bankroll_units::integer as bankroll_units,
    walks.rounds::integer as rounds,
    walks.ruin_probability,
    walks.ruin_lower,
    walks.ruin_upper,
    case when bets.method = 'exact' then walks.method else bets.method end as method,
    raw.significant(walks.ruin_normal_approx) as ruin_normal_approx,
    walks.expected_rounds,
    bets.bet_order,
    labels.game_label,
    labels.family,
    labels.family_label,
    labels.variant,
    labels.rtp,
    labels.is_headline,
    labels.sort_order
from {{ source('risk', 'risk_within') }} as walks
inner join {{ ref('bets') }} as bets using (bet_id)
inner join {{ ref('featured_bets') }} as labels using (bet_id)
where bets.is_featured
order by bets.game, bets.bet_order, bankroll_units, rounds
