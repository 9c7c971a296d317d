select * exclude (variant) -- noqa: AM04
from raw.carnival_bets('caribbean_stud', '{{ source('caribbean_stud', 'caribbean_stud_wagers') }}')
