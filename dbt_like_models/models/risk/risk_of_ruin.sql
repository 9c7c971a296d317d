select
    bet_id,
    game,
    is_featured,
    bankroll_units::integer as bankroll_units,
    goal_units::integer as goal_units,
    raw.significant(ruin_probability) as ruin_probability,
    raw.significant(ruin_lower) as ruin_lower,
    raw.significant(ruin_upper) as ruin_upper,
    method,
    bet_order
from {{ ref('ruin_bounds') }}
