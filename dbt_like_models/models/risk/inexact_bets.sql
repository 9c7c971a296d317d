select
    bet_id,
    method
from {{ ref('bets') }}
where method != 'exact'
