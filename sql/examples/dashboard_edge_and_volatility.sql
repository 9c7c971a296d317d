-- Scatter plot: house edge against the spread of one round, coloured by game. Give std_dev a log axis.
select
    bet_id,
    game,
    bet_name,
    house_edge,
    std_dev,
    win_probability
from bet_metrics
where is_featured
order by bet_id
