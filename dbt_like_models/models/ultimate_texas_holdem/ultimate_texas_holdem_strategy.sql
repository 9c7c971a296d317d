select
    bet_id,
    hand,
    combos::integer as combos,
    raw.significant(probability) as probability,
    best_choice,
    raw.settled(best_ev_units) as best_ev_units,
    raw.settled(raise_4x_ev_units) as raise_4x_ev_units,
    raw.settled(check_ev_units) as check_ev_units,
    hand_order::integer as hand_order,
    'ultimate_texas_holdem' as game
from {{ source('ultimate_texas_holdem', 'ultimate_texas_holdem_choices') }}
order by hand_order
