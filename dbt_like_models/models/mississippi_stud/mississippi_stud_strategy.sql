select
    bet_id,
    cards_seen::integer as cards_seen,
    seen_ranks,
    is_one_suit,
    holding,
    wagered_units::integer as wagered_units,
    raw.significant(probability) as probability,
    best_choice,
    raw.settled(best_ev_units) as best_ev_units,
    raw.settled(fold_ev_units) as fold_ev_units,
    raw.settled(raise_1x_ev_units) as raise_1x_ev_units,
    raw.settled(raise_2x_ev_units) as raise_2x_ev_units,
    raw.settled(raise_3x_ev_units) as raise_3x_ev_units,
    seen_order::integer as seen_order,
    'mississippi_stud' as game
from {{ source('mississippi_stud', 'mississippi_stud_choices') }}
order by cards_seen, seen_order, wagered_units
