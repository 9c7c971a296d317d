-- Tiles: how many featured bets each game has, and the range of their house edges.
select
    game,
    count(*) as featured_bets,
    min(house_edge) as lowest_edge,
    max(house_edge) as highest_edge
from bet_metrics
where is_featured
group by game
order by game
