with cells as (
    select
        bet_id,
        bet_order,
        player_hand,
        upcard,
        cell_order,
        total,
        is_soft,
        fsum(probability) as probability,
        raw.settled(fsum(weight * stand_value) / fsum(weight)) as stand_ev_units,
        raw.settled(fsum(weight * hit_value) / fsum(weight)) as hit_ev_units,
        raw.settled(fsum(weight * double_value) / fsum(weight)) as double_ev_units,
        raw.settled(fsum(weight * split_value) / fsum(weight)) as split_ev_units,
        raw.settled(fsum(weight * surrender_value) / fsum(weight)) as surrender_ev_units
    from {{ ref('blackjack_deals') }}
    where total < 21
    group by all
),

chart as (
    select
        *,
        greatest(stand_ev_units, hit_ev_units, double_ev_units, split_ev_units, surrender_ev_units) as best_ev_units,
        case best_ev_units
            when stand_ev_units then 'stand'
            when hit_ev_units then 'hit'
            when double_ev_units then 'double'
            when surrender_ev_units then 'surrender'
            else 'split'
        end as best_action
    from cells
),

exceptions as (
    select
        bet_id,
        cell_order,
        string_agg(
            concat(deals.player_cards, ' ' || nullif(deals.suits, 'any'), ': ', deals.action), '; '
            order by deals.player_cards, deals.suits
        ) as exceptions
    from {{ ref('blackjack_deals') }} as deals
    inner join chart using (bet_id, cell_order)
    where deals.action <> chart.best_action
    group by bet_id, cell_order
),

longer_hands as (
    select
        bet_id,
        chart.cell_order,
        later.card_count,
        later.action,
        lag(later.action, 1, chart.best_action)
            over (partition by bet_id, chart.cell_order order by later.card_count) as with_fewer
    from {{ source('blackjack', 'blackjack_later_decisions') }} as later
    inner join chart using (bet_id, total, is_soft, upcard)
    where chart.player_hand not like 'pair%'
),

changes as (
    select
        bet_id,
        cell_order,
        string_agg(card_count || ': ' || action, '; ' order by card_count) as later_actions
    from longer_hands
    where action <> with_fewer
    group by all
)

select
    bet_id,
    chart.player_hand,
    chart.upcard,
    chart.best_action,
    chart.best_ev_units,
    chart.stand_ev_units,
    chart.hit_ev_units,
    chart.double_ev_units,
    chart.split_ev_units,
    chart.surrender_ev_units,
    raw.significant(chart.probability) as probability,
    exceptions.exceptions,
    changes.later_actions,
    cell_order::integer as cell_order,
    chart.bet_order,
    'blackjack' as game
from chart
left join exceptions using (bet_id, cell_order)
left join changes using (bet_id, cell_order)
order by chart.bet_order, cell_order
