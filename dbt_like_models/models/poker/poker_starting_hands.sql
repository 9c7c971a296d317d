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
),

against_random as (
    {% if load_relation(ref('poker_matchups')) %}
        select
            hero as hand,
            sum(wins) / sum(wins + ties + losses) as wins,
            sum(ties) / sum(wins + ties + losses) as ties
        from {{ ref('poker_matchups') }}
        group by hero
    {% else %}
        select
            hand,
            null::double as wins,
            null::double as ties
        from hands
    {% endif %}
),

equities as (
    select
        *,
        wins + ties / 2 as equity
    from hands
    inner join against_random using (hand)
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
    raw.significant(wins) as win_share_vs_random,
    raw.significant(ties) as tie_share_vs_random,
    case when equity is not null then rank() over (order by equity desc) end::integer as equity_rank,
    raw.settled(
        sum(case kind when 'suited' then equity when 'offsuit' then -equity end) over (partition by high_rank, low_rank)
    ) as suited_bonus,
    hand_order::integer as hand_order
from equities
order by hand_order
