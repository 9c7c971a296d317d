-- title: Mississippi Stud strategy
-- description: What to do with your first two cards: suited above the diagonal, unsuited below it. The table
--     mississippi_stud_strategy has the later choices. No play overcomes a house edge.
-- terms: House edge with the best play: {edge}.
-- terms: Solved for the payouts that were built. Of two choices of equal value, it takes the larger bet.
-- bets: bet_id
-- rules: T is a ten.
-- best_play: bet_id
-- legend: 3x = Raise three antes
-- legend: 1x = Raise one ante
-- legend: Fold = Give up the ante
-- colour: 3x = #5FB588
-- colour: 1x, 2x = #F5DE7A
-- colour: Fold = #FFFFFF
with cells as (
    select
        bet_id,
        seen_ranks[if(is_one_suit, 1, 2)] as grid_row,
        seen_ranks[if(is_one_suit, 2, 1)] as grid_column,
        if(best_choice = 'fold', 'Fold', replace(best_choice, 'raise_', '')) as choice
    from {{ ref('mississippi_stud_strategy') }}
    where cards_seen = 2
)

select
    bet_id,
    cells.grid_row as card,
    max(cells.choice) filter (cells.grid_column = 'A') as "A",  -- noqa: RF06
    max(cells.choice) filter (cells.grid_column = 'K') as "K",  -- noqa: RF06
    max(cells.choice) filter (cells.grid_column = 'Q') as "Q",  -- noqa: RF06
    max(cells.choice) filter (cells.grid_column = 'J') as "J",  -- noqa: RF06
    max(cells.choice) filter (cells.grid_column = 'T') as "T",  -- noqa: RF06
    max(cells.choice) filter (cells.grid_column = '9') as "9",
    max(cells.choice) filter (cells.grid_column = '8') as "8",
    max(cells.choice) filter (cells.grid_column = '7') as "7",
    max(cells.choice) filter (cells.grid_column = '6') as "6",
    max(cells.choice) filter (cells.grid_column = '5') as "5",
    max(cells.choice) filter (cells.grid_column = '4') as "4",
    max(cells.choice) filter (cells.grid_column = '3') as "3",
    max(cells.choice) filter (cells.grid_column = '2') as "2",
    printf(
        '%.4f%% of the ante, and %.4f%% of all that is wagered',
        100 * bets.house_edge, 100 * bets.house_edge_per_wagered
    ) as edge
from cells
inner join {{ ref('mississippi_stud_bets') }} as bets using (bet_id)
group by bet_id, cells.grid_row, bets.house_edge, bets.house_edge_per_wagered
order by strpos('AKQJT98765432', cells.grid_row)
