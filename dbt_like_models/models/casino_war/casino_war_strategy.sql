select
    bet_id,
    decks::integer as decks,
    raw.significant(probability) as probability,
    best_choice,
    raw.settled(best_ev_units) as best_ev_units,
    raw.settled(war_ev_units) as war_ev_units,
    raw.settled(surrender_ev_units) as surrender_ev_units,
    'casino_war' as game
from {{ source('casino_war', 'casino_war_choices') }}
order by decks
