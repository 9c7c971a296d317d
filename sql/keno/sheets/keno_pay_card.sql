-- title: Keno pay card
-- description: Every catch that pays, stake included. The payouts are an example unless the settings replace them.
--     The house edge is that of the whole ticket.
-- terms: {listed_odds}
-- bets: bet_id
-- pays: pays
-- split: game
-- format: pays = ×#,##0.00
-- format: chance = 0.000000%
-- format: one_in = #,##0.00
-- format: adds_to_return, house_edge = 0.00%
select
    bet_id,
    catches.draw_format as game,
    catches.picks as spots,
    catches.catches as catch,
    catches.payout_multiplier as pays,
    catches.probability as chance,
    catches.one_in,
    catches.return_contribution as adds_to_return,
    tickets.house_edge
from {{ ref('keno_catches') }} as catches
inner join {{ ref('keno_bets') }} as tickets using (bet_id)
where catches.payout_multiplier > 0
order by catches.balls asc, catches.draws asc, catches.picks asc, catches.catches desc
