select * -- noqa: AM04
from raw.street_odds('{{ source('flops', 'poker_river_categories') }}')
