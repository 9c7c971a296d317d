-- The edge is found twice: from the values of the best choices, and as the mean of the outcomes.
select
    bet_id,
    bets.house_edge,
    -fsum(choices.probability * choices.best_ev_units) as edge
from {{ source('let_it_ride', 'let_it_ride_choices') }} as choices
inner join {{ ref('let_it_ride_bets') }} as bets using (bet_id)
where choices.cards_seen = 3
group by bet_id, bets.house_edge
having abs(bets.house_edge - edge) > 1e-9 * (1 + abs(edge))
