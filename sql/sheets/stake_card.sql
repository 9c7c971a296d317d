-- title: Edge by stake
-- subtitle: {game_label}
-- description: What each featured bet costs as it is paid, with each round's payout rounded to the currency and then
--     capped. The edge is the listed edge plus the parts from rounding and from the cap, less any cashback. The
--     stakes and the terms are those of the settings. A cap ("Max payout") includes the stake.
-- bets: bet_id
-- notes: bet_id, rounding, method
-- tab: {game_label} stakes
-- split: game
-- optional: cashback
-- format: house_edge, listed_edge, from_rounding, from_cap, cashback = 0.0000%
-- format: stake, max_payout = #,##0.00##########
with played as (
    select * from {{ source('games', 'bets') }}
    where is_featured
),

-- An earlier release has no column for cashback.
paid as (
    select * from {{ ref('stake_metrics') }}
    union all by name
    select 0::double as cashback
    where false
)

select
    bet_id,
    paid.game,
    paid.game_label,
    paid.bet_name as bet,
    paid.stake,
    paid.house_edge,
    raw.settled(paid.house_edge - paid.rounding_edge - paid.cap_edge + coalesce(paid.cashback, 0)) as listed_edge,
    paid.rounding_edge as from_rounding,
    paid.cap_edge as from_cap,
    paid.payout_rounding || ' at ' || paid.payout_decimals || ' decimals' as rounding,
    paid.max_payout,
    case
        when paid.cap_edge > 0 and played.has_best_play then 'approximate: the play was solved without the cap'
        when edges.house_edge_method is null or edges.house_edge_method = paid.method then paid.method
        when paid.rounding_edge = 0 and paid.cap_edge = 0 then edges.house_edge_method
        else 'listed edge ' || edges.house_edge_method || '; the rest ' || paid.method
    end as method,
    nullif(paid.cashback, 0) as cashback
from paid
left join played using (bet_id)
left join temp.oddsdb_edge_methods as edges using (bet_id)
order by paid.game, paid.bet_order, paid.stake
