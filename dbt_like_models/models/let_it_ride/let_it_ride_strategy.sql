select
    bet_id,
    cards_seen::integer as cards_seen,
    seen_ranks,
    is_one_suit,
    holding,
    raw.significant(fsum(probability)) as probability,
    best_choice,
    raw.settled(arg_min(ride_ev_units - pull_back_ev_units, wagered_units)) as ride_gain_units,
    seen_order::integer as seen_order,
    'let_it_ride' as game
from {{ source('let_it_ride', 'let_it_ride_choices') }}
group by bet_id, cards_seen, seen_ranks, is_one_suit, holding, best_choice, seen_order
order by cards_seen, seen_order
