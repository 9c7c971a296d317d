select
    bet_id,
    printf('%d of %d', wagers.draws, wagers.balls) as draw_format,
    wagers.balls::integer as balls,
    wagers.draws::integer as draws,
    wagers.picks::integer as picks,
    metrics.hit_probability,
    metrics.win_probability,
    metrics.return_to_player,
    metrics.house_edge,
    metrics.std_dev,
    metrics.game
from {{ source('keno', 'keno_wagers') }} as wagers
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
where metrics.game = 'keno'
order by wagers.balls, wagers.draws, wagers.picks
