-- 0 <= ruin_lower <= ruin_probability <= ruin_upper <= 1. NaN is greater than 1, and fails too.
-- Only bounds that are about a point apart, or more, may lack a figure.
select
    bet_id,
    bankroll_units,
    goal_units
from {{ ref('risk_of_ruin') }}
where
    is_featured
    and not coalesce(
        ruin_lower >= 0 and ruin_upper <= 1
        and coalesce(ruin_probability between ruin_lower and ruin_upper, ruin_upper - ruin_lower > 0.0099),
        false
    )
