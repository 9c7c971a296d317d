with named as (
    select
        offers.name,
        offers.house_order,
        offers.bet_name,
        -- "Limbo ×2.00 (96%)" becomes "×2.00 (96%)", and "European roulette: odd" becomes "European: odd".
        trim(
            regexp_replace(offers.bet_name, '(^| )' || regexp_escape(labels.game_label) || '([:, ]|$)', '\2', 'i'),
            ':, '
        ) as without_game,
        -- A bet that has labels but no wager is a whole set of rules, which its variant's label spells out.
        case when bets.wager is null and bets.wager_label is not null then bets.variant_label end as rules,
        count(distinct offers.game) over (partition by offers.name) as games
    from {{ ref('house_games') }} as offers
    inner join {{ ref('bet_games') }} as labels on offers.game = labels.game
    inner join {{ source('games', 'bets') }} as bets on offers.bet_id = bets.bet_id
),

shortened as (
    select
        *,
        -- The RTP in a name is the setting, which rounding and caps do not keep.
        regexp_replace(regexp_replace(without_game, ' ?\([\d.]+%[^)]*\)$', ''), '^\(([^)]*)\)$', '\1') as without_rtp
    from named
),

told_apart as (
    select
        house_order,
        case
            when games > 1 then bet_name
            when rules is not null and count(*) over (partition by name, rules) = 1 then rules
            when count(*) over (partition by name, without_rtp) = 1 then without_rtp
            else without_game
        end as words
    from shortened
)

select
    house_order,
    coalesce(nullif(upper(words[1]) || words[2:], ''), 'Main bet') as bet_label
from told_apart
