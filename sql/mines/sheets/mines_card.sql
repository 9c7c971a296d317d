-- title: Mines card
-- description: What cashing out pays after a number of safe picks, the stake included.
-- terms: {listed_odds}
-- bets: bet_id
-- pays: pays
-- split: setting
-- format: pays = ×#,##0.00####
-- format: chance = 0.000000%
-- format: house_edge = 0.0000%
-- format: one_in = #,##0.00
select
    bet_id,
    printf('RTP %.10g%%', 100 * listed.rtp) as setting,
    split_part(listed.wager, '/', 1)::integer as mines,
    split_part(listed.wager, '/', 2)::integer as picks,
    metrics.top_payout_multiplier as pays,
    metrics.win_probability as chance,
    1 / nullif(metrics.win_probability, 0) as one_in,
    metrics.house_edge
from {{ source('mines', 'mines_bets') }} as listed
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
where metrics.game = 'mines'
order by metrics.bet_order
