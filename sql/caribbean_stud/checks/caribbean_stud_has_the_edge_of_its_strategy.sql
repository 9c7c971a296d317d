-- The edge is found twice: from the values of the best choices, and as the mean of the outcomes.
-- The strategy covers each of the 2,598,960 hands once with each of 47 upcards.
select
    bet_id,
    bets.house_edge,
    -fsum(choices.probability * choices.best_ev_units) as edge,
    sum(choices.combinations) as deals
from {{ ref('caribbean_stud_strategy') }} as choices
inner join {{ ref('caribbean_stud_bets') }} as bets using (bet_id)
group by bet_id, bets.house_edge
having abs(bets.house_edge - edge) > 1e-9 * (1 + abs(edge)) or deals != 2598960 * 47
