-- The edge is found twice: from the values of the best choices, and as the mean of the outcomes.
select
    bet_id,
    bets.house_edge,
    -fsum(choices.probability * choices.best_ev_units + (1 - choices.probability) / 2 * (choices.win_units - 1))
        as edge
from {{ source('casino_war', 'casino_war_choices') }} as choices
inner join {{ ref('casino_war_bets') }} as bets using (bet_id)
group by bet_id, bets.house_edge
having abs(bets.house_edge - edge) > 1e-9 * (1 + abs(edge))
