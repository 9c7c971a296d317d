-- title: Tower card
-- description: What cashing out pays on each level, the stake included.
-- terms: {listed_odds}
-- bets: bet_id
-- notes: bet_id
-- pays: pays
-- split: setting
-- format: pays = ×#,##0.00####
-- format: chance, house_edge = 0.0000%
-- format: one_in = #,##0.00
select
    bet_id,
    printf('RTP %.10g%%', 100 * listed.rtp) as setting,
    listed.variant as difficulty,
    split_part(listed.wager, '_', 2)::integer as level,
    metrics.top_payout_multiplier as pays,
    metrics.win_probability as chance,
    1 / nullif(metrics.win_probability, 0) as one_in,
    metrics.house_edge
from {{ source('tower', 'tower_bets') }} as listed
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
where metrics.game = 'tower'
order by metrics.bet_order
