with counts as (
    select
        *,
        -- Each deal leaves 46 choose 5 boards.
        deals * (46 * 45 * 44 * 43 * 42 // 120) as showdowns
    from {{ source('three_way', 'poker_three_way_showdowns') }}
)

select
    hero,
    villain,
    second_villain,
    showdowns,
    wins,
    raw.significant((6 * wins + split_sixths) / (6 * showdowns)) as equity
from counts
