with offers as (
    select
        bets.bet_id,
        terms.stake,
        terms.decimals,
        terms.rounding,
        terms.max_profit,
        terms.max_payout,
        terms.max_multiplier,
        terms.cashback
    from {{ ref('bets') }} as bets
    cross join {{ source('house', 'oddsdb_house_terms') }} as terms
    where bets.is_featured
)

select
    paid.bet_id,
    paid.game,
    paid.bet_name,
    paid.stake,
    paid.payout_decimals,
    paid.payout_rounding,
    paid.max_payout,
    paid.return_to_player,
    paid.house_edge,
    paid.std_dev,
    paid.rounding_edge,
    paid.cap_edge,
    paid.method,
    paid.bet_order,
    labels.game_label,
    labels.family,
    labels.family_label,
    labels.variant,
    labels.rtp,
    labels.is_headline,
    labels.sort_order,
    paid.cashback
from offers
cross join
    bet_at_stake(
        offers.bet_id,
        offers.stake,
        decimals := offers.decimals,
        rounding := offers.rounding,
        max_profit := offers.max_profit,
        max_payout := offers.max_payout,
        max_multiplier := offers.max_multiplier,
        cashback := offers.cashback
    ) as paid
inner join {{ ref('featured_bets') }} as labels on paid.bet_id = labels.bet_id
order by paid.game, paid.bet_order, paid.stake
