-- Multiplying the probability in first keeps the cube of a huge prize inside a double.
with sums as (
    select
        bet_id,
        game,
        fsum(case when net_units > -1 then probability else 0 end) as hit_probability,
        fsum(case when net_units > 0 then probability else 0 end) as win_probability,
        fsum(case when net_units < 0 then probability else 0 end) as loss_probability,
        fsum(probability * net_units) as mean,
        fsum(probability * net_units * net_units) as mean_square,
        fsum(probability * net_units * net_units * net_units) as mean_cube,
        min(case when net_units > 0 then net_units end) as least_win,
        max(net_units) as most_win,
        -max(case when net_units < 0 then net_units end) as least_loss,
        -min(net_units) as most_loss,
        list({ 'net': net_units, 'chance': probability }) as outcomes
    from {{ ref('bet_outcomes') }}
    where probability > 0
    group by bet_id, game
)

select
    bets.bet_id,
    sums.game,
    bets.bet_name,
    bets.is_featured,
    bets.method,
    bets.bet_order,
    bets.game_label,
    bets.family,
    bets.variant,
    bets.wager,
    bets.rtp,
    bets.sort_order,
    sums.* exclude (bet_id, game, outcomes),
    list_sum(
        list_transform(sums.outcomes, lambda o: case when o.net = sums.most_win then o.chance end)
    ) as top_probability
from {{ ref('bets') }} as bets
inner join sums using (bet_id, game)
order by sums.game, bets.bet_order
