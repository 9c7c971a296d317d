select * -- noqa: AM04
from raw.street_odds('{{ source('flops', 'poker_turn_categories') }}')
