-- The cheapest and the dearest featured bet of each game.
select
    game,
    min(house_edge) as lowest_edge,
    first(bet_id order by house_edge, bet_order) as cheapest,
    max(house_edge) as highest_edge,
    last(bet_id order by house_edge, bet_order) as dearest
from bet_metrics
where is_featured
group by game
order by lowest_edge, game
