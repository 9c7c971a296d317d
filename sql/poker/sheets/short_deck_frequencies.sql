-- title: Short deck frequencies
-- description: How often each category is the best five-card hand among five, six or seven of the 36 cards.
-- terms: A flush beats a full house, {rule}, and A-6-7-8-9 is a straight.
-- rules: The deck has no 2 to 5, and no wild card. Each hand counts only in its best category.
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
    max(one_in) filter (where cards = 7) as seven_card_one_in,
    if(trips_beat_straight, 'trips beat a straight', 'a straight beats trips') as rule
from {{ ref('short_deck_hand_frequencies') }}
group by category, category_rank, trips_beat_straight
order by category_rank
