select
    bet_id,
    seen_cards,
    seen_ranks,
    holding,
    combinations,
    raw.significant(probability) as probability,
    best_choice,
    raw.settled(best_ev_units) as best_ev_units,
    raw.settled(play_ev_units) as play_ev_units,
    -1.0::double as fold_ev_units,
    seen_order::integer as seen_order,
    'three_card_poker' as game
from {{ source('three_card_poker', 'three_card_poker_choices') }}
order by seen_order
