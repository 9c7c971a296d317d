-- title: Poker frequencies
-- description: How often each category is the best five-card hand among five, six or seven cards from one deck.
-- rules: 52 cards, none wild. An ace is high or low in a straight. Each hand counts only in its best category.
-- format: *_hands = #,##0
-- format: *_chance = 0.000000%
-- format: *_one_in = #,##0.0
select
    upper(category[1]) || replace(category[2:], '_', ' ') as hand,
    max(combinations) filter (where cards = 5) as five_card_hands,
    max(probability) filter (where cards = 5) as five_card_chance,
    max(one_in) filter (where cards = 5) as five_card_one_in,
    max(combinations) filter (where cards = 6) as six_card_hands,
    max(probability) filter (where cards = 6) as six_card_chance,
    max(one_in) filter (where cards = 6) as six_card_one_in,
    max(combinations) filter (where cards = 7) as seven_card_hands,
    max(probability) filter (where cards = 7) as seven_card_chance,
    max(one_in) filter (where cards = 7) as seven_card_one_in
from {{ ref('poker_hand_frequencies') }}
group by category, category_rank
order by category_rank
