with hands as (
    select
        hand,
        kind,
        high_rank,
        low_rank,
        hand_order,
        count(*) as combos,
        sum(count(*)) over () as all_combos
    from {{ source('poker', 'poker_combos') }}
    group by hand, kind, high_rank, low_rank, hand_order
)

select
    hand,
    kind,
    high_rank,
    low_rank,
    combos::integer as combos,
    raw.significant(combos / all_combos) as probability,
    raw.significant(all_combos / combos) as one_in,
    hand_order::integer as hand_order
from hands
order by hand_order
