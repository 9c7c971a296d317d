-- A chip is played until it is used up, so its value is what a round wins over the share of it that a round uses.
-- A loss uses what it takes of the stake. A win uses all of a free bet or a match play, and none of a dead chip.
with rounds as (
    select
        bet_id,
        fsum(probability * greatest(net_units, 0)) as mean_win,
        fsum(probability * greatest(-net_units, 0)) as mean_loss,
        fsum(case when net_units > 0 then probability else 0 end) as win_chance
    from {{ ref('bet_outcomes') }}
    where is_featured and probability > 0
    group by bet_id
    having min(net_units) >= -1
)

select
    labels.bet_id,
    raw.settled(rounds.mean_win / nullif(rounds.win_chance + rounds.mean_loss, 0)) as free_bet_value,
    raw.settled((2 * rounds.mean_win - rounds.mean_loss) / nullif(rounds.win_chance + rounds.mean_loss, 0))
        as match_play_value,
    raw.settled(rounds.mean_win / nullif(rounds.mean_loss, 0)) as dead_chip_value,
    case when bets.has_best_play and labels.method = 'exact' then 'approximate' else labels.method end as method,
    labels.game,
    labels.bet_name,
    labels.game_label,
    labels.family,
    labels.family_label,
    labels.variant,
    labels.rtp,
    labels.is_headline,
    labels.sort_order
from rounds
inner join {{ ref('featured_bets') }} as labels on rounds.bet_id = labels.bet_id
inner join {{ source('games', 'bets') }} as bets on rounds.bet_id = bets.bet_id
order by labels.sort_order
