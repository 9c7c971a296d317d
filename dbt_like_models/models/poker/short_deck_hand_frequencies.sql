with counts as (
    select
        *,
        sum(combinations) over (partition by cards) as all_hands,
        sum(combinations) over (partition by cards order by category_rank) as as_good_or_better
    from {{ source('short_deck', 'short_deck_categories') }}
)

select
    cards::integer as cards,
    category,
    category_rank::integer as category_rank,
    combinations,
    raw.significant(combinations / all_hands) as probability,
    raw.fraction_text(combinations, all_hands) as probability_fraction,
    raw.significant(all_hands / combinations) as one_in,
    raw.significant(as_good_or_better / all_hands) as cumulative_probability,
    trips_beat_straight
from counts
order by cards, category_rank
