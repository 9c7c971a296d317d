with equities as (
    select
        *,
        sum(combos) over () as all_combos,
        showdowns - wins - losses as ties,
        (wins + ties / 2) / showdowns as equity
    from {{ source('short_deck', 'short_deck_classes') }}
)

select
    hand,
    kind,
    high_rank,
    low_rank,
    combos::integer as combos,
    raw.significant(combos / all_combos) as probability,
    raw.significant(all_combos / combos) as one_in,
    raw.significant(equity) as equity_vs_random,
    raw.significant(wins / showdowns) as win_share_vs_random,
    raw.significant(ties / showdowns) as tie_share_vs_random,
    (rank() over (order by equity desc))::integer as equity_rank,
    hand_order::integer as hand_order,
    trips_beat_straight
from equities
order by hand_order
