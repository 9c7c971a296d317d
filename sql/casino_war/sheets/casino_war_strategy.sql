-- title: Casino War strategy
-- description: What to do after a tie, and what each choice nets on average. Neither overcomes a house edge.
-- terms: Solved for the payouts that were built. Where the two are of equal value, it goes to war.
-- bets: bet_id
-- rules: Nets are in first stakes, off the top of the shoe.
-- best_play: bet_id
-- format: *_nets = 0.0000
-- format: *edge* = 0.0000%
select
    bet_id,
    strategy.decks,
    if(strategy.best_choice = 'war', 'Go to war', 'Surrender') as after_a_tie,
    strategy.war_ev_units as war_nets,
    strategy.surrender_ev_units as surrender_nets,
    bets.house_edge,
    bets.house_edge_per_wagered as edge_per_unit_wagered
from {{ ref('casino_war_strategy') }} as strategy
inner join {{ ref('casino_war_bets') }} as bets using (bet_id)
order by strategy.decks
