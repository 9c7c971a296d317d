select
    bet_id,
    metrics.bet_name,
    wagers.wager,
    metrics.win_probability,
    raw.significant(decided.push_probability) as push_probability,
    metrics.house_edge,
    raw.settled(decided.edge_ties_excluded) as house_edge_ties_excluded,
    raw.significant(wagers.average_wager_units) as average_wager_units,
    raw.settled(decided.edge / wagers.average_wager_units) as house_edge_per_wagered,
    raw.significant(wagers.expected_rolls) as expected_rolls,
    raw.settled(decided.edge / wagers.expected_rolls) as house_edge_per_roll,
    metrics.std_dev,
    metrics.bet_order,
    game
from {{ source('craps', 'craps_wagers') }} as wagers
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
inner join {{ ref('decided_bets') }} as decided using (bet_id, game)
where game = 'craps'
order by metrics.bet_order
