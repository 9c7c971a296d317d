with wins as (
    select
        bet_id,
        sum(
            wagers.deals // split_part(outcomes.probability_fraction, '/', 2)::bigint
            * split_part(outcomes.probability_fraction, '/', 1)::bigint
        )::bigint as combinations,
        case when count(*) = 1 then any_value(outcomes.net_units) end as net_units
    from {{ ref('bet_outcomes') }} as outcomes
    inner join {{ source('baccarat', 'baccarat_wagers') }} as wagers using (bet_id)
    where
        outcomes.game = 'baccarat'
        and outcomes.outcome not in ('lose', 'push')
        and not (outcomes.outcome = 'tie' and outcomes.net_units < 0)
    group by bet_id
)

select
    bet_id,
    metrics.bet_name,
    wagers.decks::integer as decks,
    wagers.wager,
    raw.significant(1 + wins.net_units) as payout_multiplier,
    wins.combinations,
    wagers.deals,
    metrics.win_probability,
    raw.significant(decided.push_probability) as push_probability,
    metrics.house_edge,
    raw.settled(decided.edge_ties_excluded) as house_edge_ties_excluded,
    metrics.std_dev,
    metrics.bet_order,
    game
from {{ source('baccarat', 'baccarat_wagers') }} as wagers
inner join wins using (bet_id)
inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
inner join {{ ref('decided_bets') }} as decided using (bet_id, game)
where game = 'baccarat'
order by metrics.bet_order
