select
    bet_id,
    game,
    is_featured,
    outcome,
    probability,
    probability_fraction,
    net_units,
    net_units_fraction,
    bet_order
from {{ source('games', 'outcomes') }}
