with shares as (
    select
        stack_bb,
        ante_bb,
        sum(combos * push_frequency) / sum(combos) as push_share,
        sum(combos * call_frequency) / sum(combos) as call_share
    from {{ ref('poker_push_fold') }}
    group by stack_bb, ante_bb
)

select
    stack_bb,
    ante_bb,
    raw.settled(round(shares.push_share, 10)) as push_share,
    raw.settled(round(shares.call_share, 10)) as call_share,
    raw.settled(solved.sb_ev_bb) as sb_ev_bb,
    raw.settled(solved.exploitability_bb) as exploitability_bb
from shares
inner join {{ source('push_fold', 'push_fold_values') }} as solved using (stack_bb, ante_bb)
order by ante_bb, stack_bb
