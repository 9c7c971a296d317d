-- title: Omaha's best starting hands
-- description: The 30 best of the 16,432 classes in Omaha high, by exact equity all-in against one random hand.
--     Swapping suits changes nothing. Top share is how often a hand this good or better is dealt.
-- rules: One deck of 52. A hand uses exactly two of its four cards and three of the board. A tie is half the pot.
-- format: equity = 0.00%
-- format: top_share = 0.000%
select
    equity_rank as rank,
    trim(regexp_replace(translate(hand, 'shdc', '♠♥♦♣'), '(..)', '\1 ', 'g')) as hand,
    replace(suit_pattern, '_', ' ') as suits,
    combos,
    equity_vs_random as equity,
    cumulative_probability as top_share
from {{ ref('omaha_starting_hands') }}
where equity_rank <= 30
order by equity_rank
