with by_upcard as (
    select
        bet_id,
        seen_ranks,
        holding,
        seen_order,
        unnest(range(2, 15)) as upcard_rank,
        unnest(deals) as combinations,
        unnest(raised_deals) as raised,
        unnest(raise_sums) as raise_sum,
        unnest(best_sums) as best_sum,
        unnest(raise_in_suit) as in_suit
    from {{ source('caribbean_stud', 'caribbean_stud_choices') }}
)

select
    bet_id,
    seen_ranks,
    holding,
    upcard_rank::integer as upcard_rank,
    contains(seen_ranks, '23456789TJQKA'[upcard_rank - 1]) as is_upcard_matched,
    combinations,
    raw.significant(combinations / sum(combinations) over ()) as probability,
    case raised when combinations then 'raise' when 0 then 'fold' else 'by_suits' end as best_choice,
    nullif(in_suit, '') as raise_in_suit,
    raw.settled(best_sum / combinations) as best_ev_units,
    raw.settled(raise_sum / combinations) as raise_ev_units,
    -1.0::double as fold_ev_units,
    seen_order::integer as seen_order,
    'caribbean_stud' as game
from by_upcard
where combinations > 0
order by seen_order, upcard_rank
