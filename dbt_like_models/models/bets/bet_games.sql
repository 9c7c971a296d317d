select
    game,
    game_label,
    family,
    synonyms,
    headline_variant as preferred_variant,
    -- The order is that of `games`. No game has room in a file for a hundred million bets.
    100000000 * row_number() over (order by raw.family_order(family), lower(game_label), game) as sort_offset
from {{ source('games', 'oddsdb_bet_games') }}
