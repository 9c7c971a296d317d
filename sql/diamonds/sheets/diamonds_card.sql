-- title: Diamonds card
-- description: What each hand of five gems pays, the stake included.
-- terms: {listed_odds}
-- bets: bet_id
-- pays: pays
-- format: pays = ×#,##0.00
-- format: chance, adds_to_return, house_edge = 0.0000%
-- format: one_in = #,##0.00
select
    bet_id,
    replace(outcomes.outcome, '_', ' ') as hand,
    1 + outcomes.net_units as pays,
    outcomes.probability as chance,
    1 / outcomes.probability as one_in,
    outcomes.probability * (1 + outcomes.net_units) as adds_to_return,
    metrics.house_edge
from {{ source('diamonds', 'diamonds_bets') }} as listed
inner join {{ ref('bet_outcomes') }} as outcomes using (bet_id, game)
inner join {{ ref('bet_metrics') }} as metrics using (bet_id, game)
where listed.game = 'diamonds'
order by metrics.bet_order asc, outcomes.net_units desc
