-- The edge is found twice: from the values of the best choices, and as the mean of the outcomes.
with solved as (
    select
        bet_id,
        -fsum(probability * best_ev_units) as edge
    from {{ source('ultimate_texas_holdem', 'ultimate_texas_holdem_choices') }}
    group by bet_id
)

select
    bet_id,
    bets.house_edge,
    solved.edge
from {{ ref('ultimate_texas_holdem_bets') }} as bets
inner join solved using (bet_id)
where abs(bets.house_edge - solved.edge) > 1e-9 * (1 + abs(solved.edge))
