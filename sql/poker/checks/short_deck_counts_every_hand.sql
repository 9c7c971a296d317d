-- The categories add up to 36 choose cards.
select
    cards,
    sum(combinations) as counted
from {{ ref('short_deck_hand_frequencies') }}
group by cards
having sum(combinations) != round(exp(lgamma(37) - lgamma(cards + 1) - lgamma(37 - cards)))
