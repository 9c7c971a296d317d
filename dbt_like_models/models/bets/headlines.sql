with offers as (
    select
        game,
        variant,
        rtp,
        bool_and(house_edge = 0) as is_fair,
        min(min(bet_order)) over (partition by game, variant) as variant_order
    from {{ ref('bet_metrics') }}
    where is_featured
    group by game, variant, rtp
)

select
    offers.game,
    offers.variant,
    offers.rtp
from offers
inner join {{ ref('bet_games') }} as wishes on offers.game = wishes.game
qualify row_number() over (
    partition by offers.game
    order by
        offers.is_fair asc,
        coalesce(offers.variant = wishes.preferred_variant, false) desc,
        offers.variant_order asc,
        offers.rtp desc nulls last
) = 1
