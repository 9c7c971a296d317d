select
    bingo_players::integer as bingo_players,
    bingo_cards::integer as bingo_cards,
    bingo_one_game_chance(bingo_cards, bingo_players) as one_game_probability,
    bingo_separate_games_chance(bingo_cards, bingo_players) as separate_games_probability
from {{ source('bingo', 'bingo_halls') }}
order by bingo_players, bingo_cards
