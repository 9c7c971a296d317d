select
    decks::integer as decks,
    higher_rank::integer as higher_rank,
    lower_rank::integer as lower_rank,
    upcard_rank::integer as upcard_rank,
    player_suit_match,
    upcard_suit_match,
    concat(
        substr('23456789TJQKA', higher_rank - 1, 1),
        substr('23456789TJQKA', lower_rank - 1, 1),
        ' v ',
        substr('23456789TJQKA', upcard_rank - 1, 1)
    ) as first_cards,
    three_card_hand,
    combinations,
    sum(combinations) over (partition by decks)::bigint as deals,
    combinations / deals as probability
from {{ source('blackjack', 'blackjack_starts') }}
order by decks, higher_rank, lower_rank, upcard_rank, player_suit_match, upcard_suit_match
