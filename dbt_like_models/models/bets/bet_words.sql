with named as (
    select
        bets.bet_id,
        bets.bet_name,
        bets.is_side_bet,
        replace(replace(coalesce(bets.full_name, bets.bet_name), ': ', ' '), '×', 'x') as plain_name,
        coalesce(bets.variant_label, raw.in_words(bets.variant)) as variant_words,
        coalesce(bets.wager_label, raw.in_words(bets.wager)) as wager_words,
        -- A search that takes one unbroken phrase finds "craps pass line" as well as "pass line".
        array_to_string(
            list_transform(string_split(bets.synonyms, '; '), lambda synonym: games.game_label || ' ' || synonym), '; '
        ) as other_names,
        raw.game_words(games.game, games.game_label, games.synonyms) as game_words
    from {{ source('games', 'bets') }} as bets
    inner join {{ ref('bet_games') }} as games on bets.game = games.game
    where bets.is_featured
)

select
    bet_id,
    plain_name as full_name,
    raw.distinct_phrases(concat_ws(
        '; ',
        plain_name,
        bet_name,
        variant_words,
        wager_words,
        raw.numbers_in_words(variant_words),
        raw.numbers_in_words(wager_words),
        other_names,
        case when is_side_bet then 'side bet' end,
        game_words
    )) as search_words
from named
