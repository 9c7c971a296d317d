select * exclude (variant) -- noqa: AM04
from raw.carnival_bets('three_card_poker', '{{ source('three_card_poker', 'three_card_poker_wagers') }}')
