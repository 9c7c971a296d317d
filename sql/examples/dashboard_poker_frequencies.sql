-- Table: how often each poker hand is dealt. Filter on cards.
select
    cards,
    category,
    combinations,
    probability,
    one_in
from poker_hand_frequencies
order by cards, category_rank, category
