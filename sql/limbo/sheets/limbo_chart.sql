-- title: Limbo chart
-- description: The customary targets. A win pays the target, stake included; "fair payout" is what it would pay
--     with no house edge. The standard deviation is that of one round, in stakes.
-- terms: {listed_odds}
-- bets: bet_id
-- pays: target
-- covers: limbo
-- split: setting
-- format: target, fair_payout = ×#,##0.00
-- format: chance_to_win = 0.0000%
-- format: house_edge = 0.00%
-- format: one_in, standard_deviation = #,##0.00
select
    bet_id,
    printf('RTP %.10g%%', 100 * rtp) as setting,
    target,
    win_probability as chance_to_win,
    one_in,
    fair_multiplier as fair_payout,
    house_edge,
    std_dev as standard_deviation
from {{ ref('limbo_targets') }}
where is_featured
order by rtp desc, target asc
