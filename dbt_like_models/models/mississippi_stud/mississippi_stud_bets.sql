select * exclude (variant) -- noqa: AM04
from raw.carnival_bets('mississippi_stud', '{{ source('mississippi_stud', 'mississippi_stud_wagers') }}')
