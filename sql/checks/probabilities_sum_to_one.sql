-- Every bet has outcomes, every outcome has a bet, and a bet's probabilities sum to 1.
with totals as (
    select
        bet_id,
        fsum(probability) as total
    from {{ ref('bet_outcomes') }}
    group by bet_id
)

select
    bet_id,
    totals.total
from totals
full join {{ ref('bets') }} as bets using (bet_id)
where bets.bet_id is null or totals.total is null or abs(totals.total - 1) > 1e-12
