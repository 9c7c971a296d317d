with safe_ladders as (
    select
        rounding,
        rtp,
        routes.target,
        min(ladders.calls) as calls,
        max(ladders.win_probability) as win_probability
    from {{ source('hilo', 'hilo_routes') }} as routes
    inner join {{ ref('hilo_ladders') }} as ladders using (rounding, rtp)
    where ladders.winning_ranks = 12 and ladders.payout_multiplier >= routes.target
    group by rounding, rtp, routes.target
)

select
    bet_id,
    routes.rounding,
    routes.rtp,
    routes.target,
    split_part(bet_id, '/', 5) as route,
    routes.calls::integer as calls,
    routes.payout_multiplier,
    metrics.win_probability,
    metrics.house_edge,
    safe_ladders.calls as safe_ladder_calls,
    safe_ladders.win_probability as safe_ladder_win_probability,
    metrics.game
from {{ source('hilo', 'hilo_routes') }} as routes
left join safe_ladders using (rounding, rtp, target)
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
where metrics.game = 'hilo'
order by routes.rounding desc, routes.rtp asc, routes.target asc
