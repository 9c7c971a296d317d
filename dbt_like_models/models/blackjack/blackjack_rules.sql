select
    bet_id,
    metrics.bet_name,
    sets.variant,
    sets.decks::integer as decks,
    sets.dealer_hits_soft_17,
    sets.blackjack_pays,
    sets.hole_card,
    sets.double_on,
    sets.double_after_split,
    sets.max_hands::integer as max_hands,
    sets.resplit_aces,
    sets.hit_split_aces,
    sets.late_surrender,
    sets.twenty_one_wins,
    sets.pays_bonuses,
    sets.super_bonus_units::integer as super_bonus_units,
    sets.double_rescue,
    sets.doubled_ace_is_one,
    metrics.house_edge,
    'exact' as house_edge_method,
    raw.significant(sets.average_wager_units) as average_wager_units,
    raw.settled(sets.solved_edge / sets.average_wager_units) as house_edge_per_wagered,
    metrics.std_dev,
    metrics.win_probability,
    metrics.method,
    metrics.bet_order,
    metrics.game
from {{ source('blackjack', 'blackjack_rule_sets') }} as sets
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
where metrics.game = 'blackjack'
order by metrics.bet_order
