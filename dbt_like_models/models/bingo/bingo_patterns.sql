select
    pattern,
    min(balls_drawn) filter (where probability > 0) as fewest_balls_drawn,
    min(balls_drawn) filter (where cumulative_probability >= 0.5) as median_balls_drawn,
    raw.significant(sum(balls_drawn * probability)) as mean_balls_drawn,
    max(balls_drawn) filter (where probability > 0) as most_balls_drawn
from {{ ref('bingo_calls') }}
group by pattern
order by mean_balls_drawn
