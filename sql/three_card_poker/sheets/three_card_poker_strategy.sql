-- title: Three Card Poker strategy
-- description: Whether to play or fold, from the strongest hand down. It does not overcome a house edge.
-- terms: House edge with the best play: {edge}.
-- terms: Solved for the payouts that were built. Of two choices of equal value, it takes the larger bet.
-- bets: bet_id
-- best_play: bet_id
-- legend: By suits = It depends on the suits. The table three_card_poker_strategy has the choice for each pattern
-- format: chance = 0.00%
-- colour: Play = #7CCB9A
-- colour: Fold = #FFFFFF
with hands as (
    select
        bet_id,
        printf('%s (%s)', array_to_string(string_split(seen_ranks, ''), '-'), replace(holding, '_', ' ')) as hand,
        case
            when bool_and(best_choice = 'play') then 'Play' when bool_and(best_choice = 'fold') then 'Fold'
            else 'By suits'
        end as choice,
        sum(probability) as chance,
        min(seen_order) as place
    from {{ ref('three_card_poker_strategy') }}
    group by bet_id, seen_ranks, holding
),

runs as (
    select
        *,
        -- The same for neighbours that have the same choice.
        row_number() over (order by place) - row_number() over (partition by choice order by place) as run
    from hands
)

select
    bet_id,
    runs.choice,
    arg_min(runs.hand, runs.place) as from_hand,
    arg_max(runs.hand, runs.place) as down_to,
    sum(runs.chance) as chance,
    printf(
        '%.4f%% of the ante, and %.4f%% of all that is wagered',
        100 * bets.house_edge, 100 * bets.house_edge_per_wagered
    ) as edge
from runs
inner join {{ ref('three_card_poker_bets') }} as bets using (bet_id)
group by bet_id, runs.choice, runs.run, bets.house_edge, bets.house_edge_per_wagered
order by min(runs.place)
