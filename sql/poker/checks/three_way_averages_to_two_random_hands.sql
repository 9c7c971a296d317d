-- Over all its villains, a hero has its equity against two random hands, which is counted in another way.
with averages as (
    select
        hero,
        sum(6 * wins + split_sixths) / (6 * sum(deals) * (46 * 45 * 44 * 43 * 42 // 120)) as equity
    from {{ source('three_way', 'poker_three_way_showdowns') }}
    group by hero
)

select averages.hero
from averages
inner join {{ ref('poker_multiway_equity') }} as against_random on averages.hero = against_random.hand
where against_random.opponents = 2 and abs(averages.equity - against_random.equity) > 1e-12
