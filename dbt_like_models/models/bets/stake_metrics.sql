select
    paid.* exclude (cashback), -- noqa: AM04
    bets.game_label,
    bets.family,
    bets.family_label,
    bets.variant,
    bets.rtp,
    bets.is_headline,
    bets.sort_order,
    paid.cashback
from {{ ref('featured_bets') }} as bets
cross join {{ source('house', 'oddsdb_house_terms') }} as terms
cross join
    bet_at_stake(
        bets.bet_id,
        terms.stake,
        decimals := terms.decimals,
        rounding := terms.rounding,
        max_profit := terms.max_profit,
        max_payout := terms.max_payout,
        max_multiplier := terms.max_multiplier,
        cashback := terms.cashback
    ) as paid
order by paid.game, paid.bet_order, paid.stake
