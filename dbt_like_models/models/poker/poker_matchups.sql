with totals as (
    select
        hero,
        villain,
        count(*) as combo_pairs,
        sum(wins) as wins,
        sum(ties) as ties,
        sum(losses) as losses
    from {{ ref('poker_combo_matchups') }}
    group by hero, villain
),

hands as (
    select distinct
        hand,
        hand_order,
        strpos('23456789TJQKA', high_rank) as high,
        strpos('23456789TJQKA', low_rank) as low
    from {{ source('poker', 'poker_combos') }}
)

select
    totals.hero,
    totals.villain,
    totals.combo_pairs::integer as combo_pairs,
    totals.wins::bigint as wins,
    totals.ties::bigint as ties,
    totals.losses::bigint as losses,
    raw.significant((totals.wins + totals.ties / 2) / (totals.wins + totals.ties + totals.losses)) as equity,
    raw.dominates(mine.high, mine.low, theirs.high, theirs.low) as hero_dominates,
    raw.dominates(theirs.high, theirs.low, mine.high, mine.low) as hero_is_dominated
from totals
inner join hands as mine on totals.hero = mine.hand
inner join hands as theirs on totals.villain = theirs.hand
order by mine.hand_order, theirs.hand_order
