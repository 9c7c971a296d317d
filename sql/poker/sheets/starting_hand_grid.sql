-- title: Starting-hand grid
-- description: Hold'em starting hands, each with its number of two-card combos. Pairs lie on the diagonal,
--     suited hands above it and offsuit hands below.
-- rules: One deck of 52, which has 1,326 combos. s is suited, o is offsuit, and T is a ten.
-- two_lines: ?
-- colour: ??s * = #BFE3C4
-- colour: ??o * = #FFFFFF
-- colour: * = #E3A93C
with cells as (
    select
        if(kind = 'offsuit', low_rank, high_rank) as rank,
        if(kind = 'offsuit', high_rank, low_rank) as across,
        printf('%s (%d)', hand, combos) as cell
    from {{ ref('poker_starting_hands') }}
)

select *
from cells
pivot (max(cell) for across in ('A', 'K', 'Q', 'J', 'T', '9', '8', '7', '6', '5', '4', '3', '2'))
order by strpos('AKQJT98765432', rank)
