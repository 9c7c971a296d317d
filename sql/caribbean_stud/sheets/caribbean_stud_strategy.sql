-- title: Caribbean Stud strategy
-- description: Raise with the hand shown or any better one, and fold the rest. No play overcomes a house edge.
-- terms: House edge: {edge}.
-- terms: Solved for the payouts that were built. The table caribbean_stud_strategy has the best play of every hand.
-- bets: bet_id
-- rules: T is a ten.
-- best_play: bet_id
-- legend: With a match = One of your cards has the rank of the dealer's upcard
select
    bet_id,
    '23456789TJQKA'[cells.upcard_rank - 1] as upcard,
    max(cells.weakest_raise) filter (cells.is_upcard_matched) as with_a_match,
    max(cells.weakest_raise) filter (not cells.is_upcard_matched) as without_a_match,
    printf(
        '%.4f%% of the ante by this card. With the best play %.4f%%, and %.4f%% of all that is wagered',
        100 * cells.threshold_house_edge, 100 * bets.house_edge, 100 * bets.house_edge_per_wagered
    ) as edge
from {{ ref('caribbean_stud_thresholds') }} as cells
inner join {{ ref('caribbean_stud_bets') }} as bets using (bet_id)
group by bet_id, cells.upcard_rank, cells.threshold_house_edge, bets.house_edge, bets.house_edge_per_wagered
order by cells.upcard_rank
