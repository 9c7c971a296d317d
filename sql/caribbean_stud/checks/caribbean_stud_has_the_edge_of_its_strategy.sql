-- The edge is found twice: from the values of the best choices, and as the mean of the outcomes.
-- The strategy covers each of the 2,598,960 hands once with each of 47 upcards.
with solved as (
    select
        bet_id,
        -fsum(probability * best_ev_units) as edge,
        sum(combinations) as deals
    from {{ ref('caribbean_stud_strategy') }}
    group by bet_id
)

select
    bet_id,
    bets.house_edge,
    solved.edge,
    solved.deals
from {{ ref('caribbean_stud_bets') }} as bets
inner join solved using (bet_id)
where abs(bets.house_edge - solved.edge) > 1e-9 * (1 + abs(solved.edge)) or solved.deals != 2598960 * 47
