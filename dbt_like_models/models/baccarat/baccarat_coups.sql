select
    decks::integer as decks,
    player_total::integer as player_total,
    banker_total::integer as banker_total,
    player_card_count::integer as player_card_count,
    banker_card_count::integer as banker_card_count,
    is_player_pair,
    is_banker_pair,
    winner,
    is_natural,
    combinations,
    sum(combinations) over (partition by decks)::bigint as deals,
    combinations / deals as probability
from {{ source('baccarat', 'baccarat_coup_counts') }}
order by decks, player_total, banker_total, player_card_count, banker_card_count, is_player_pair, is_banker_pair
