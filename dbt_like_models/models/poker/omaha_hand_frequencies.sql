with counts as (
    select
        *,
        sum(combinations) over () as all_deals,
        sum(combinations) over (order by category_rank) as as_good_or_better
    from {{ source('omaha', 'omaha_categories') }}
)

select
    category,
    category_rank::integer as category_rank,
    combinations,
    raw.significant(combinations / all_deals) as probability,
    raw.fraction_text(combinations, all_deals) as probability_fraction,
    raw.significant(all_deals / combinations) as one_in,
    raw.significant(as_good_or_better / all_deals) as cumulative_probability
from counts
order by category_rank
