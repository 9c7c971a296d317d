select
    bet_id,
    wagers.rtp,
    wagers.roll_under,
    metrics.is_featured,
    metrics.win_probability,
    wagers.payout_multiplier,
    raw.significant(100 / wagers.roll_under) as fair_multiplier,
    metrics.return_to_player,
    metrics.house_edge,
    metrics.std_dev,
    metrics.game
from {{ source('dice', 'dice_wagers') }} as wagers
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
where metrics.game = 'dice'
order by wagers.rtp, wagers.roll_under
