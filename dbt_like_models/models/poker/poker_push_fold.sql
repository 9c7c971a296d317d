select
    solved.stack_bb::double as stack_bb,
    solved.ante_bb::double as ante_bb,
    solved.hand,
    hands.combos,
    raw.settled(solved.push_frequency) as push_frequency,
    raw.settled(solved.call_frequency) as call_frequency,
    -- Nine decimals are what the solver guarantees, and they leave a mixed hand's gain at 0.
    raw.settled(round(solved.push_gain_bb, 9)) as push_gain_bb,
    raw.settled(round(solved.call_gain_bb, 9)) as call_gain_bb,
    hands.hand_order
from {{ source('push_fold', 'push_fold_hands') }} as solved
inner join {{ ref('poker_starting_hands') }} as hands on solved.hand = hands.hand
order by solved.ante_bb, solved.stack_bb, hands.hand_order
