with landings as (
    select
        *,
        paths / pow(2, peg_rows) as chance
    from {{ source('plinko', 'plinko_landings') }}
)

select
    bet_id,
    landings.peg_rows::integer as peg_rows,
    landings.risk as risk_level,
    landings.bucket::integer as bucket,
    landings.paid as payout_multiplier,
    landings.chance as probability,
    raw.significant(1 / landings.chance) as one_in,
    raw.significant(landings.chance * landings.paid) as return_contribution,
    bets.bet_order,
    bets.game
from landings
inner join {{ ref('bets') }} as bets using (bet_id)
where bets.game = 'plinko'
order by bets.bet_order, landings.bucket
