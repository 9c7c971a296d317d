-- Each of a hero's combos meets 50 choose 2 hands and then 48 choose 2, so a missing or repeated row shows in the sum.
-- Of the showdowns that it does not win, 46 choose 5 for each deal, the hero gets at most half.
select hero
from {{ source('three_way', 'poker_three_way_showdowns') }}
group by hero
having
    sum(deals) != case right(hero, 1) when 's' then 4 when 'o' then 12 else 6 end * (50 * 49 // 2) * (48 * 47 // 2)
    or min(least(wins, split_sixths)) < 0
    or bool_or(split_sixths > 3 * (deals * (46 * 45 * 44 * 43 * 42 // 120) - wins))
