-- An id ends in the target, so a million of them need not be stored again to say so.
with targets as (
    select
        *,
        split_part(bet_id, '/', 3)::double as target
    from {{ ref('bet_metrics') }}
    where game = 'limbo'
)

select
    targets.bet_id,
    rtp,
    targets.target,
    targets.is_featured,
    targets.win_probability,
    raw.significant(targets.target / rtp) as one_in,
    one_in as fair_multiplier,
    targets.house_edge,
    targets.std_dev,
    'limbo' as game
from targets
inner join {{ source('limbo', 'limbo_settings') }} using (rtp)
order by rtp, targets.target
