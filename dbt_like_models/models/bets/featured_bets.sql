with worded as (
    select
        bet_id,
        variant_label,
        wager_label,
        payout_label,
        is_side_bet,
        rules,
        has_exact_edge,
        method_reason
    from {{ source('games', 'bets') }}
    where is_featured
)

select
    metrics.bet_id,
    metrics.game,
    metrics.game_label,
    metrics.family,
    raw.family_label(metrics.family) as family_label,
    metrics.bet_name,
    metrics.variant,
    coalesce(worded.variant_label, raw.in_words(metrics.variant), 'Standard') as variant_label,
    metrics.wager,
    coalesce(worded.wager_label, raw.in_words(metrics.wager), metrics.bet_name) as wager_label,
    metrics.rtp,
    headlines.game is not null and metrics.house_edge != 0 as is_headline,
    metrics.house_edge = 0 as is_fair,
    metrics.sort_order,
    coalesce(worded.payout_label, payouts.payout_label) as payout_label,
    metrics.method,
    metrics.hit_probability,
    metrics.win_probability,
    metrics.return_to_player,
    metrics.house_edge,
    metrics.variance,
    metrics.std_dev,
    metrics.skewness,
    metrics.volatility_index_90,
    metrics.top_payout_multiplier,
    metrics.top_payout_probability,
    coalesce(worded.is_side_bet, false) as is_side_bet,
    worded.rules,
    case when worded.has_exact_edge then 'exact' else metrics.method end as house_edge_method,
    case when metrics.method != 'exact' then worded.method_reason end as method_reason,
    words.full_name,
    words.search_words
from {{ ref('bet_metrics') }} as metrics
inner join worded on metrics.bet_id = worded.bet_id
inner join {{ ref('payout_labels') }} as payouts on metrics.bet_id = payouts.bet_id
inner join {{ ref('bet_words') }} as words on metrics.bet_id = words.bet_id
left join {{ ref('headlines') }} as headlines
    on
        metrics.game = headlines.game
        and coalesce(metrics.variant, '') = coalesce(headlines.variant, '')
        and coalesce(metrics.rtp, -1) = coalesce(headlines.rtp, -1)
where metrics.is_featured
order by metrics.sort_order
