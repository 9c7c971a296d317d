select
    bet_id,
    changes.rule,
    changes.rule_value,
    changes.changed_value,
    rules.house_edge,
    raw.settled(changes.changed_edge) as changed_house_edge,
    raw.settled(changes.changed_edge - sets.solved_edge) as house_edge_change,
    rules.bet_order,
    'blackjack' as game
from {{ source('blackjack', 'blackjack_changes') }} as changes
inner join {{ source('blackjack', 'blackjack_rule_sets') }} as sets using (bet_id)
inner join {{ ref('blackjack_rules') }} as rules using (bet_id)
order by rules.bet_order, house_edge_change, changes.rule, changes.changed_value
