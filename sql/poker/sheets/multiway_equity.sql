-- title: Equity against random hands
-- description: Each starting hand's share of the pot, all-in before the flop, if no opponent folds. Suited hands lie
--     above the pairs and offsuit hands below.
-- split: against
-- terms: An even share is {even_share}. {accuracy}
-- rules: Texas hold'em with one deck of 52. Those who tie share the pot. s is suited, o is offsuit, and T is a ten.
-- tab: Equity against {against}
-- legend: ▲ = More than an even share
-- two_lines: ?
-- colour: *▲ = #A9DBB2
with cells as (
    select
        printf('%d opponent%s', opponents, if(opponents = 1, '', 's')) as against,
        printf('%.1f%%', 100 / (opponents + 1)) as even_share,
        if(
            method = 'exact',
            'Counted exactly.',
            printf(
                'Simulated, with a standard error of at most %.2f percentage points.',
                ceil(10000 * max(standard_error) over (partition by opponents)) / 100
            )
        ) as accuracy,
        if(hand like '%o', hand[2], hand[1]) as rank,
        if(hand like '%o', hand[1], hand[2]) as across,
        printf('%s %.1f%%%s', hand, 100 * equity, if(equity > 1 / (opponents + 1), ' ▲', '')) as cell
    from {{ ref('poker_multiway_equity') }}
)

select *
from cells
pivot (max(cell) for across in ('A', 'K', 'Q', 'J', 'T', '9', '8', '7', '6', '5', '4', '3', '2'))
order by against, strpos('AKQJT98765432', rank)
