select
    hand,
    events.event,
    events.event_order <= 10 as is_made_category,
    events.flops::integer as flops,
    raw.significant(events.flops / events.all_flops) as probability,
    raw.significant(events.all_flops / nullif(events.flops, 0)) as one_in,
    hands.hand_order::integer as hand_order,
    events.event_order::integer as event_order
from {{ source('flops', 'poker_flop_events') }} as events
inner join {{ ref('poker_starting_hands') }} as hands using (hand)
order by hand_order, event_order
