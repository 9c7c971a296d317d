-- title: Keno 10 of 40
-- description: Every catch that pays, the stake included. The house edge is that of the whole ticket.
-- terms: {listed_odds}
-- bets: bet_id
-- pays: pays
-- split: risk
-- format: pays = ×#,##0.00
-- format: chance = 0.00000000%
-- format: adds_to_return, house_edge = 0.0000%
-- format: one_in = #,##0.00
select
    bet_id,
    split_part(bet_id, '/', 3) as risk,
    split_part(bet_id, '/', 4)::integer as picks,
    split_part(outcomes.outcome, '_', 2)::integer as catches,
    1 + outcomes.net_units as pays,
    outcomes.probability as chance,
    1 / outcomes.probability as one_in,
    outcomes.probability * (1 + outcomes.net_units) as adds_to_return,
    metrics.house_edge
from {{ ref('bet_outcomes') }} as outcomes
inner join {{ ref('bet_metrics') }} as metrics using (bet_id, game)
where game = 'keno' and bet_id like 'keno/10_of_40/%/%' and outcomes.net_units > -1
order by metrics.bet_order asc, outcomes.net_units desc
