-- Every featured bet has a row at each stake. Its edge as paid is its listed edge plus what rounding and the cap add,
-- less cashback.
-- Rounding down takes less than one coin a round, rounding to the nearest moves at most half, and a cap gives nothing.
with expected as (
    select
        metrics.bet_id,
        terms.stake::double as stake,
        metrics.house_edge - coalesce(terms.cashback, 0) as house_edge,
        pow(10, -terms.decimals) / terms.stake::double as coin_units,
        case when terms.rounding = 'down' then 0.5 else 0 end as middle_coins
    from {{ ref('bet_metrics') }} as metrics
    cross join {{ source('house', 'oddsdb_house_terms') }} as terms
    where metrics.is_featured
)

select
    bet_id,
    stake,
    paid.house_edge,
    paid.rounding_edge,
    paid.cap_edge
from expected
full join {{ ref('stake_metrics') }} as paid using (bet_id, stake)
where not coalesce(
    abs(expected.house_edge + paid.rounding_edge + paid.cap_edge - paid.house_edge)
    < 1e-9 * greatest(abs(expected.house_edge), 1)
    and abs(paid.rounding_edge - expected.middle_coins * expected.coin_units)
    <= expected.coin_units / 2 + 1e-9 * greatest(abs(expected.house_edge), 1)
    and paid.cap_edge >= 0,
    false
)
