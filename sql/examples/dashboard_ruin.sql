-- Bars: the chance of losing 100 units before doubling them, beside the edge. Filter on game.
select
    bet_id,
    ruin.game,
    metrics.bet_name,
    metrics.house_edge,
    ruin.ruin_probability,
    ruin.method
from risk_of_ruin as ruin
inner join bet_metrics as metrics using (bet_id)
where ruin.is_featured and ruin.bankroll_units = 100 and ruin.goal_units = 200
order by bet_id
