select * exclude (variant) -- noqa: AM04
from raw.carnival_bets('let_it_ride', '{{ source('let_it_ride', 'let_it_ride_wagers') }}')
