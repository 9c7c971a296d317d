-- title: Let It Ride strategy
-- description: When to let a bet ride. Pull it back otherwise. This does not overcome a house edge.
-- terms: House edge with the best play: {edge}.
-- terms: Solved for the payouts that were built. Of two choices of equal value, it takes the larger bet.
-- bets: bet_id
-- rules: T is a ten.
-- best_play: bet_id
-- legend: Suited, Unsuited = No pair, and all cards of one suit or not
-- colour: Always = #7CCB9A
-- colour: Never = #FFFFFF
-- colour: With* = #FBE68A
with hands as (
    select
        *,
        best_choice = 'ride' as rides,
        -- Eight hands to a line keep the card narrow.
        (row_number() over (partition by cards_seen, holding, best_choice order by seen_order) - 1) // 8 as line_number,
        bool_and(best_choice = 'ride') over kind as always_rides,
        bool_or(best_choice = 'ride') over kind as ever_rides,
        avg(ride_gain_units) over kind as worth
    from {{ ref('let_it_ride_strategy') }}
    window kind as (partition by cards_seen, holding)
),

card_lines as (
    select
        bet_id,
        cards_seen,
        holding,
        case
            when always_rides then 'Always'
            when not ever_rides then 'Never'
            else 'With ' || string_agg(seen_ranks, ', ' order by seen_order)
        end as let_it_ride,
        max(worth) as worth,
        min(seen_order) as place
    from hands
    where rides or not ever_rides
    group by bet_id, cards_seen, holding, always_rides, ever_rides, if(always_rides = ever_rides, 0, line_number)
)

select
    bet_id,
    card_lines.cards_seen,
    upper(card_lines.holding[1]) || replace(card_lines.holding[2:], '_', ' ') as holding,
    card_lines.let_it_ride,
    printf(
        '%.4f%% of one bet, and %.4f%% of all that is wagered', 100 * bets.house_edge, 100 * bets.house_edge_per_wagered
    ) as edge
from card_lines
inner join {{ ref('let_it_ride_bets') }} as bets using (bet_id)
order by card_lines.cards_seen asc, card_lines.worth desc, card_lines.holding asc, card_lines.place asc
