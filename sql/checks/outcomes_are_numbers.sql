-- A probability lies in [0, 1], and a result is finite.
select
    bet_id,
    outcome,
    probability,
    net_units
from {{ ref('bet_outcomes') }}
where not coalesce(probability between 0 and 1 and isfinite(net_units), false)
