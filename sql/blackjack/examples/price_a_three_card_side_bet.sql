-- What does a side bet on the first two cards and the upcard cost? This paytable is that of 21+3.
with paytable (three_card_hand, net_units) as (
    values ('suited_trips', 100), ('straight_flush', 40), ('three_of_a_kind', 30), ('straight', 10), ('flush', 5)
)

select
    cards.decks,
    -sum(cards.probability * coalesce(paytable.net_units, -1)) as house_edge
from blackjack_first_cards as cards
left join paytable using (three_card_hand)
group by cards.decks
order by cards.decks
