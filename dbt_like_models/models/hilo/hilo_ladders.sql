with ladders as (
    select
        *,
        pow(13, calls) / pow(winning_ranks, calls) as fair_multiplier
    from {{ source('hilo', 'hilo_ladders') }}
    inner join {{ source('hilo', 'hilo_skips') }} using (winning_ranks, calls)
)

select
    bet_id,
    ladders.rounding,
    ladders.rtp,
    ladders.winning_ranks::integer as winning_ranks,
    ladders.calls::integer as calls,
    ladders.payout_multiplier,
    ladders.payout as payout_multiplier_fraction,
    raw.significant(ladders.fair_multiplier) as fair_multiplier,
    metrics.hit_probability,
    metrics.win_probability,
    raw.significant(ladders.fair_multiplier) as one_in,
    metrics.house_edge,
    metrics.std_dev,
    raw.significant(ladders.expected_skips) as expected_skips,
    raw.significant(ladders.expected_skips_per_attempt) as expected_skips_per_attempt,
    raw.significant(ladders.skips_suffice_probability) as skips_suffice_probability,
    metrics.game
from ladders
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
where metrics.game = 'hilo'
order by metrics.bet_order
