with payouts as (
    select
        bet_id,
        outcome,
        net_units
    from {{ ref('bet_outcomes') }}
    where bet_id like 'keno/%'
)

select
    printf('%d of %d', chances.draws, chances.balls) as draw_format,
    chances.balls::integer as balls,
    chances.draws::integer as draws,
    chances.picks::integer as picks,
    chances.catches::integer as catches,
    chances.probability,
    chances.probability_fraction,
    chances.one_in,
    raw.chance(
        sum(chances.probability) over (
            partition by chances.balls, chances.draws, chances.picks order by chances.catches desc
        ),
        chances.catches > greatest(chances.picks + chances.draws - chances.balls, 0)
    ) as at_least_probability,
    wagers.bet_id,
    raw.tidy(payouts.net_units + 1) as payout_multiplier,
    raw.significant(chances.probability * payout_multiplier) as return_contribution,
    'keno' as game
from {{ source('keno', 'keno_chances') }} as chances
left join {{ source('keno', 'keno_wagers') }} as wagers
    on chances.balls = wagers.balls and chances.draws = wagers.draws and chances.picks = wagers.picks
left join payouts on wagers.bet_id = payouts.bet_id and payouts.outcome = 'catch_' || chances.catches
order by chances.balls, chances.draws, chances.picks, chances.catches
