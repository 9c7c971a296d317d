-- The cheapest bets in the house: one row for each game and price, with the calmest bet at that price.
-- The teaching bets at fair odds have no edge, and no house offers them.
-- Bets that return over 100% are left out too: video_poker_paytables lists ours.
select
    game,
    house_edge,
    first(bet_name order by std_dev, bet_order) as calmest_bet,
    min(std_dev) as lowest_std_dev,
    count(*) as bets_at_this_price
from bet_metrics
where is_featured and house_edge > 0
group by game, house_edge
qualify row_number() over (partition by game order by house_edge) <= 3
order by house_edge, game
limit 25
