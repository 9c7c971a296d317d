with hands as (
    select
        *,
        sum(combos) over () as all_combos,
        sum(combos) over (order by 2 * wins + ties desc) as as_good_or_better,
        rank() over (order by 2 * wins + ties desc) as equity_rank
    from {{ source('omaha', 'omaha_classes') }}
)

select
    hand,
    hand_ranks,
    pairing,
    suit_pattern,
    combos::integer as combos,
    raw.significant(combos / all_combos) as probability,
    raw.significant(all_combos / combos) as one_in,
    raw.significant((wins + ties / 2) / showdowns) as equity_vs_random,
    raw.significant(wins / showdowns) as win_share_vs_random,
    raw.significant(ties / showdowns) as tie_share_vs_random,
    equity_rank::integer as equity_rank,
    raw.significant(as_good_or_better / all_combos) as cumulative_probability
from hands
order by equity_rank, hand
