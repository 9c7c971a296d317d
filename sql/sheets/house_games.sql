-- title: All games
-- description: Each game as it is paid, after its rounding and its cap. A game with choices has the figures of the
--     best play. No way of staking overcomes a house edge.
-- legend: Return = What comes back of a stake on average. A range runs from a game's dearest bet to its cheapest.
-- legend: House edge = The expected loss per initial stake, pushes counted.
-- legend: Deviation = The standard deviation of one round, in stakes.
-- legend: Cost per hour = The expected loss in money at that stake and pace, with any allowance for mistakes in play.
-- legend: Cashback = The share of each first stake that comes back beside the payouts. Return, edge and cost count it.
-- signs: signs
-- optional: stake, rounds_per_hour, cost_per_hour, deviation, cashback
-- format: cashback = 0.00##%
-- format: stake = #,##0.00##########
-- format: deviation, cost_per_hour = #,##0.00
with exact_edges as (
    select name
    from {{ ref('house_payouts') }}
    left join temp.oddsdb_edge_methods using (bet_id)
    group by name
    having bool_and(method = 'exact' or coalesce(house_edge_method = 'exact' and net_units = listed_net_units, false))
)

select
    games.name as game,
    raw.percent_range(
        1 - coalesce(games.house_edge, games.highest_house_edge),
        1 - coalesce(games.house_edge, games.lowest_house_edge)
    ) as "return",  -- noqa: RF06
    raw.percent_range(
        coalesce(games.house_edge, games.lowest_house_edge), coalesce(games.house_edge, games.highest_house_edge)
    ) as house_edge,
    games.std_dev as deviation,
    games.stake,
    games.rounds_per_hour,
    games.cost_per_hour,
    case
        when games.method != 'exact' and exact_edges.name is not null then 'edge exact; the rest ' || games.method
        else games.method
    end as method,
    nullif(games.cashback, 0) as cashback,
    concat_ws(
        ', ', 'Return, House edge',
        if(games.std_dev is null, null, 'Deviation'), if(games.cost_per_hour is null, null, 'Cost per hour'),
        if(games.cashback > 0, 'Cashback', null)
    ) as signs
from {{ ref('house_summary') }} as games
left join exact_edges using (name)
order by games.house_order
