select
    bet_id,
    strategies.rounding,
    strategies.rtp,
    strategies.strategy,
    strategies.calls::integer as calls,
    metrics.hit_probability,
    metrics.win_probability,
    metrics.house_edge,
    metrics.std_dev,
    metrics.game
from {{ source('hilo', 'hilo_strategies') }} as strategies
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
where metrics.game = 'hilo'
order by metrics.bet_order
