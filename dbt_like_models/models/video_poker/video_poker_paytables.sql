-- As the house sees it, a paytable that returns over 100% is a walk that drifts down.
with walks as (
    select
        bet_id,
        list({ 'p': probability, 'x': -net_units }) filter (where net_units != 0) as steps,
        min(ln(probability) / net_units) filter (where net_units < 0) as cap,
        bool_and(net_units = floor(net_units)) as is_whole
    from {{ ref('bet_outcomes') }}
    where game = 'video_poker'
    group by bet_id
),

-- Ruin from b units has the chance exp(-theta * b). Pays in fractions of a stake can take up to one unit more.
bankrolls as (
    select
        bet_id,
        raw.exponent_root(walks.steps, -2 * metrics.house_edge / metrics.variance, walks.cap) as theta,
        ceil(-ln(0.01) / nullif(theta, 0)) + if(walks.is_whole, 0, 1) as units
    from walks
    inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
    where metrics.game = 'video_poker' and metrics.house_edge < 0 and walks.cap > 0
)

select
    bet_id,
    metrics.bet_name,
    metrics.variant,
    machines.variant_label,
    machines.paytable_label,
    machines.wild_cards,
    metrics.return_to_player,
    metrics.house_edge,
    metrics.variance,
    raw.significant(machines.hand_covariance) as hand_covariance,
    metrics.house_edge < 0 as favours_player,
    if(metrics.house_edge < 0, coalesce(bankrolls.units, 1), null)::bigint as lifetime_bankroll_units,
    metrics.is_featured,
    metrics.bet_order,
    metrics.game
from {{ source('video_poker', 'video_poker_machines') }} as machines
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
left join bankrolls using (bet_id)
where metrics.game = 'video_poker'
order by metrics.bet_order
