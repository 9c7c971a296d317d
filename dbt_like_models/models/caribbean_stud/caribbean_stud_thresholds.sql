with running as (
    select
        *,
        -- What raising this hand and all stronger ones gains over folding them, in antes over all deals.
        round(sum(combinations * (raise_ev_units - fold_ev_units)) over stronger, 6) as gain,
        sum(combinations) over () as deals
    from {{ ref('caribbean_stud_strategy') }}
    window stronger as (partition by upcard_rank, is_upcard_matched order by seen_order)
),

best as (
    select *
    from running
    qualify row_number() over (partition by upcard_rank, is_upcard_matched order by gain desc, seen_order desc) = 1
)

select
    bet_id,
    upcard_rank,
    is_upcard_matched,
    case
        when gain < 0 then 'Always fold'
        when seen_ranks = '54322' then 'Any pair'
        when holding = 'high_card' then array_to_string(string_split(seen_ranks, ''), '-')
        else printf('%s (%s)', array_to_string(string_split(seen_ranks, ''), '-'), replace(holding, '_', ' '))
    end as weakest_raise,
    case when gain >= 0 then seen_order end as seen_order,
    raw.settled(1 - sum(greatest(gain, 0)) over () / deals) as threshold_house_edge,
    game
from best
order by upcard_rank, is_upcard_matched
