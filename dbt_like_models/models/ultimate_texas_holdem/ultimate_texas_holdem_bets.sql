select * exclude (variant) -- noqa: AM04
from raw.carnival_bets(
    'ultimate_texas_holdem', '{{ source('ultimate_texas_holdem', 'ultimate_texas_holdem_wagers') }}'
)
