-- What is left of each game's lowest edge after rakeback, which pays back a share of every stake.
-- Where edge_left is below 0, the house loses on that bet. The rates are assumptions: put in your own.
-- Only featured bets with an edge are listed. On a bet without one, any rakeback is a loss.
with cheapest as (
    select
        game,
        first(bet_id order by house_edge, bet_order) as bet_id,
        min(house_edge) as house_edge
    from bet_metrics
    where is_featured and house_edge > 0
    group by game
)

select
    cheapest.game,
    cheapest.bet_id,
    cheapest.house_edge,
    rates.rakeback::double as rakeback,
    round(rates.rakeback / cheapest.house_edge, 4) as share_of_edge_returned,
    round(cheapest.house_edge - rates.rakeback, 6) as edge_left
from cheapest
cross join (values (0.001), (0.005)) as rates (rakeback)
order by rakeback asc, edge_left asc, cheapest.game asc
