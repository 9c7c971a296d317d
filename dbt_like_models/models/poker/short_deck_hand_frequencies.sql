select
    * exclude (trips_beat_straight), -- noqa: AM04
    trips_beat_straight
from raw.hand_frequencies('{{ source('short_deck', 'short_deck_categories') }}')
