-- title: Plinko card
-- description: Each bucket from the left, and what it pays with the stake included.
-- terms: {listed_odds}
-- bets: bet_id
-- pays: pays
-- split: risk
-- format: pays = ×#,##0.00
-- format: chance, adds_to_return, house_edge = 0.0000%
-- format: one_in = #,##0.00
select
    bet_id,
    buckets.risk_level as risk,
    buckets.peg_rows,
    buckets.bucket,
    buckets.payout_multiplier as pays,
    buckets.probability as chance,
    buckets.one_in,
    buckets.return_contribution as adds_to_return,
    metrics.house_edge
from {{ ref('plinko_buckets') }} as buckets
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
where metrics.game = 'plinko'
order by buckets.bet_order, buckets.bucket
