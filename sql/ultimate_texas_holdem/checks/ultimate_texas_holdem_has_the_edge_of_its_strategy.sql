-- The edge is found twice: from the values of the best choices, and as the mean of the outcomes.
select
    bet_id,
    bets.house_edge,
    -fsum(choices.probability * choices.best_ev_units) as edge
from {{ source('ultimate_texas_holdem', 'ultimate_texas_holdem_choices') }} as choices
inner join {{ ref('ultimate_texas_holdem_bets') }} as bets using (bet_id)
group by bet_id, bets.house_edge
having abs(bets.house_edge - edge) > 1e-9 * (1 + abs(edge))
