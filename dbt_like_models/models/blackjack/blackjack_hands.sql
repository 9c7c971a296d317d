select
    bet_id,
    player_cards,
    suits as player_suits,
    upcard,
    player_hand,
    raw.significant(probability) as probability,
    action as best_action,
    raw.settled(greatest(stand_value, hit_value, double_value, split_value, surrender_value)) as best_ev_units,
    raw.settled(stand_value) as stand_ev_units,
    raw.settled(hit_value) as hit_ev_units,
    raw.settled(double_value) as double_ev_units,
    raw.settled(split_value) as split_ev_units,
    raw.settled(surrender_value) as surrender_ev_units,
    split_limit::integer as split_to_hands,
    cell_order::integer as cell_order,
    bet_order,
    'blackjack' as game
from {{ ref('blackjack_deals') }}
order by bet_order, cell_order, player_cards, player_suits
