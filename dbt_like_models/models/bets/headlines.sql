with featured as (
    select
        game,
        variant,
        rtp,
        house_edge,
        bet_order,
        -- A bet that was built only for one of the house's games stands for a game that has no others.
        {% if load_relation(source('oddsdb_house', 'oddsdb_house_bets')) %}
            bet_id in (select lone.bet_id from {{ source('oddsdb_house', 'oddsdb_house_bets') }} as lone) as is_lone
        {% else %}
            false as is_lone
        {% endif %}
    from {{ ref('bet_metrics') }}
    where is_featured
),

offers as (
    select
        game,
        variant,
        rtp,
        is_lone,
        bool_and(house_edge = 0) as is_fair,
        min(min(bet_order)) over (partition by game, variant, is_lone) as variant_order
    from featured
    group by game, variant, rtp, is_lone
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
        offers.is_lone asc,
        offers.is_fair asc,
        coalesce(offers.variant = wishes.preferred_variant, false) desc,
        offers.variant_order asc,
        offers.rtp desc nulls last
) = 1
