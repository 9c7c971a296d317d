-- title: Crash card
-- description: The customary cash-outs. A win pays the cash-out, the stake included.
-- terms: {listed_odds}
-- bets: bet_id
-- pays: pays
-- split: setting
-- format: pays = ×#,##0.00####
-- format: chance, house_edge = 0.0000%
-- format: one_in = #,##0.00
select
    bet_id,
    printf('RTP %.10g%%', 100 * listed.rtp) as setting,
    metrics.top_payout_multiplier as pays,
    metrics.win_probability as chance,
    1 / nullif(metrics.win_probability, 0) as one_in,
    metrics.house_edge
from {{ source('crash', 'crash_bets') }} as listed
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
where metrics.game = 'crash'
order by metrics.bet_order
