select
    bet_id,
    buttons.rounding,
    buttons.rtp,
    buttons.card_rank::integer as card_rank,
    buttons.card,
    buttons.button,
    buttons.winning_ranks::integer as winning_ranks,
    raw.significant(buttons.step_multiplier) as step_multiplier,
    raw.significant(buttons.payout_multiplier) as payout_multiplier,
    metrics.hit_probability,
    metrics.win_probability,
    metrics.house_edge,
    metrics.std_dev,
    metrics.game,
    words.full_name
from {{ source('hilo', 'hilo_buttons') }} as buttons
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
inner join {{ ref('bet_words') }} as words using (bet_id)
where metrics.game = 'hilo'
order by metrics.bet_order
