with counts as (
    select
        *,
        sum(boards) over (partition by hand) as all_boards,
        sum(boards) over (partition by hand order by category_rank) as as_good_or_better
    from {{ source('flops', 'poker_turn_categories') }}
)

select
    hand,
    counts.category,
    counts.category_rank::integer as category_rank,
    counts.boards::integer as boards,
    raw.significant(counts.boards / counts.all_boards) as probability,
    raw.significant(counts.as_good_or_better / counts.all_boards) as cumulative_probability,
    hands.hand_order
from counts
inner join {{ ref('poker_starting_hands') }} as hands using (hand)
order by hands.hand_order, category_rank
