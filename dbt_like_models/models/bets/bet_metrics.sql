with figures as (
    select
        *,
        raw.variance_of(mean, mean_square) as variance,
        sqrt(variance) as std_dev,
        (mean_cube - 3 * mean * variance - mean * mean * mean) / nullif(variance * sqrt(variance), 0) as skewness
    from {{ ref('bet_moments') }}
)

select
    bet_id,
    game,
    bet_name,
    is_featured,
    method,
    raw.chance(hit_probability, most_loss >= 1 and most_win > -1) as hit_probability,
    raw.chance(win_probability, most_loss >= 0 and most_win > 0) as win_probability,
    raw.settled(1 + mean) as return_to_player,
    raw.settled(-mean) as house_edge,
    raw.significant(variance) as variance,
    raw.significant(std_dev) as std_dev,
    raw.significant(raw.settled(skewness)) as skewness,
    -- The 95th percentile of the standard normal distribution.
    raw.significant(1.6448536269514722 * std_dev) as volatility_index_90,
    bet_order,
    raw.with_stake(most_win) as top_payout_multiplier,
    raw.chance(top_probability, -most_loss < most_win) as top_payout_probability,
    game_label,
    family,
    variant,
    wager,
    rtp,
    sort_order
from figures
