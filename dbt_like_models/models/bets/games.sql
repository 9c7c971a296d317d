with listed as (
    select
        coalesce(spelled.game, built.game) as game,
        built.game_label,
        built.family,
        built.summary,
        built.synonyms
    from {{ source('games', 'oddsdb_games') }} as built
    left join {{ ref('bet_games') }} as spelled on built.game = lower(spelled.game)
)

select
    listed.game,
    listed.game_label,
    listed.family,
    raw.family_label(listed.family) as family_label,
    listed.summary as description,
    (row_number() over (
        order by raw.family_order(listed.family), lower(listed.game_label), listed.game
    ))::integer as game_order,
    headlines.variant as headline_variant,
    headlines.rtp as headline_rtp,
    raw.game_words(listed.game, listed.game_label, listed.synonyms) as search_words
from listed
left join {{ ref('headlines') }} as headlines on listed.game = headlines.game
order by game_order
