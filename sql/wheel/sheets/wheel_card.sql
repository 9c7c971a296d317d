-- title: Wheel card
-- description: Each multiplier, the stake included, over all the segments that show it.
-- terms: {listed_odds}
-- rules: The wheel stops on each segment with equal chance.
-- pays: pays
-- split: risk
-- format: pays = ×#,##0.00
-- format: chance, adds_to_return, house_edge = 0.0000%
-- format: one_in = #,##0.00
select
    listed.wager as risk,
    split_part(listed.variant, '_', 1)::integer as segments,
    1 + outcomes.net_units as pays,
    outcomes.probability as chance,
    1 / outcomes.probability as one_in,
    outcomes.probability * (1 + outcomes.net_units) as adds_to_return,
    metrics.house_edge
from {{ source('wheel', 'wheel_bets') }} as listed
inner join {{ ref('bet_outcomes') }} as outcomes using (bet_id, game)
inner join {{ ref('bet_metrics') }} as metrics using (bet_id, game)
where game = 'wheel'
order by metrics.bet_order asc, outcomes.net_units desc
