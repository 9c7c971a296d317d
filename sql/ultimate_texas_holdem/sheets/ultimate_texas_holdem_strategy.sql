-- title: Ultimate Texas Hold'em strategy
-- description: What to do with your two cards before the flop: suited above the diagonal, unsuited below it. The best
--     play on the flop and the river depends on the board, and fits no card. No play overcomes a house edge.
-- terms: House edge with the best play on every street: {edge}.
-- terms: Solved for the payouts that were built. A bet of three antes is never better.
-- bets: bet_id
-- rules: T is a ten.
-- tab: Ultimate Texas Holdem strategy
-- best_play: bet_id
-- legend: 4x = Bet four antes
-- legend: Check = See the flop first
-- colour: 4x = #6FBF95
-- colour: Check = #FFFFFF
with cells as (
    select
        bet_id,
        hand[if(hand like '%o', 2, 1)] as card,
        hand[if(hand like '%o', 1, 2)] as across,
        if(best_choice = 'check', 'Check', '4x') as choice,
        printf(
            '%.4f%% of the ante, and %.4f%% of all that is wagered',
            100 * bets.house_edge, 100 * bets.house_edge_per_wagered
        ) as edge
    from {{ ref('ultimate_texas_holdem_strategy') }}
    inner join {{ ref('ultimate_texas_holdem_bets') }} as bets using (bet_id)
)

select *
from cells
pivot (max(choice) for across in ('A', 'K', 'Q', 'J', 'T', '9', '8', '7', '6', '5', '4', '3', '2'))
order by strpos('AKQJT98765432', card)
