-- The edge is found twice: from the values of the best choices, and as the mean of the outcomes.
select
    bet_id,
    bets.house_edge,
    -fsum(choices.probability * choices.best_ev_units) as edge
from {{ source('mississippi_stud', 'mississippi_stud_choices') }} as choices
inner join {{ ref('mississippi_stud_bets') }} as bets using (bet_id)
where choices.cards_seen = 2
group by bet_id, bets.house_edge
having abs(bets.house_edge - edge) > 1e-9 * (1 + abs(edge))
