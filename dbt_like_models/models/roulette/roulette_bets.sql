select
    bet_id,
    metrics.bet_name,
    wagers.wheel,
    wagers.wager,
    wagers.pockets::integer as pockets,
    wagers.numbers_covered::integer as numbers_covered,
    wagers.chips::integer as chips,
    metrics.hit_probability,
    metrics.win_probability,
    metrics.house_edge,
    metrics.std_dev,
    metrics.bet_order,
    metrics.game
from {{ source('roulette', 'roulette_wagers') }} as wagers
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
where metrics.game = 'roulette'
order by metrics.bet_order
