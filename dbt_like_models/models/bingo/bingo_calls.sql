select
    pattern,
    balls_drawn::integer as balls_drawn,
    probability,
    probability_fraction,
    cumulative_probability,
    cumulative_probability_fraction,
    raw.tidy(1 / nullif(cumulative_probability, 0)) as cumulative_one_in
from {{ source('bingo', 'bingo_chances') }}
order by pattern, balls_drawn
