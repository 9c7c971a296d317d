-- The final hands add up to all deals of 52 or 53 cards, times the common multiple of their numbers of draws,
-- and their returns to that of the bet.
select bet_id
from {{ ref('video_poker_hands') }} as hands
inner join {{ ref('video_poker_paytables') }} as paytables using (bet_id)
group by bet_id, paytables.wild_cards, paytables.return_to_player
having
    min(hands.combinations) < 0
    or sum(hands.combinations)
    != if(paytables.wild_cards = 'joker', 2869685::bigint * 8561520, 2598960::bigint * 7669695)
    or abs(sum(hands.return_contribution) - paytables.return_to_player) > 1e-10 * (1 + paytables.return_to_player)
