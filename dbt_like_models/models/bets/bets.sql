select
    bet_id,
    game,
    bet_name,
    is_featured,
    method,
    bet_order
from {{ source('games', 'bets') }}
