select * -- noqa: AM04
from raw.hand_frequencies('{{ source('poker', 'poker_categories') }}')
