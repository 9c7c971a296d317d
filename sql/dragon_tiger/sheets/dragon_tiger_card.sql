-- title: Dragon Tiger card
-- description: What each bet pays, the stake included. Aces are low, and a 7 loses big, small and suit.
-- terms: {listed_odds}
-- bets: bet_id
-- notes: bet_id
-- pays: pays
-- split: shoe
-- format: pays, tie_returns = ×#,##0.00
-- format: chance, house_edge = 0.0000%
select
    min(bet_id) as bet_id,
    listed.variant_label as shoe,
    upper(listed.wager[1]) || replace(listed.wager[2:], '_', ' ') as bet,
    1 + max(outcomes.net_units) filter (outcomes.outcome = 'win') as pays,
    sum(outcomes.probability) filter (outcomes.outcome = 'win') as chance,
    1 + max(outcomes.net_units) filter (outcomes.outcome in ('tie', 'push')) as tie_returns,
    metrics.house_edge
from {{ source('dragon_tiger', 'dragon_tiger_bets') }} as listed
inner join {{ ref('bet_outcomes') }} as outcomes using (bet_id, game)
inner join {{ ref('bet_metrics') }} as metrics using (bet_id, game)
where listed.game = 'dragon_tiger'
group by listed.variant_label, listed.wager, metrics.house_edge, metrics.bet_order
order by metrics.bet_order
