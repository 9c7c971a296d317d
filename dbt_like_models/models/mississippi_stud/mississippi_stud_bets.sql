select
    bet_id,
    metrics.bet_name,
    metrics.wager,
    metrics.win_probability,
    raw.significant(decided.push_probability) as push_probability,
    metrics.house_edge,
    raw.significant(wagers.average_wager_units) as average_wager_units,
    raw.settled(decided.edge / wagers.average_wager_units) as house_edge_per_wagered,
    metrics.std_dev,
    metrics.bet_order,
    game
from {{ source('mississippi_stud', 'mississippi_stud_wagers') }} as wagers
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
inner join {{ ref('decided_bets') }} as decided using (bet_id, game)
where game = 'mississippi_stud'
order by metrics.bet_order
