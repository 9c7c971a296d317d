select * -- noqa: AM04
from raw.carnival_bets('casino_war', '{{ source('casino_war', 'casino_war_wagers') }}')
