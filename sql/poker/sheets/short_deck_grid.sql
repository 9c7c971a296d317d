-- title: Short deck starting hands
-- description: Each starting hand's exact equity all-in against one random hand. Pairs lie on the diagonal,
--     suited hands above it and offsuit hands below.
-- terms: 36 cards. A flush beats a full house, {rule}, and A-6-7-8-9 is a straight.
-- rules: A tie is half the pot. s is suited, o is offsuit, and T is a ten.
-- two_lines: ?
-- colour: ??s * = #BFE3C4
-- colour: ??o * = #FFFFFF
-- colour: * = #E3A93C
with cells as (
    select
        if(kind = 'offsuit', low_rank, high_rank) as rank,
        if(kind = 'offsuit', high_rank, low_rank) as across,
        if(trips_beat_straight, 'trips beat a straight', 'a straight beats trips') as rule,
        printf('%s %.1f%%', hand, 100 * equity_vs_random) as cell
    from {{ ref('short_deck_starting_hands') }}
)

select *
from cells
pivot (max(cell) for across in ('A', 'K', 'Q', 'J', 'T', '9', '8', '7', '6'))
order by strpos('AKQJT9876', rank)
