-- Theo, the house's theoretical win, for each rated player, with the comps that it would pay for.
-- A rating is a bet, a mean stake, the hours played and the rounds an hour. These are made up, as is the
-- share of theo given back: put in your own. The deviation is that of flat stakes, and uneven ones widen it.
-- Payouts are rounded and capped by the terms of [house], so give each mean stake in whole coins.
-- A player with a bet that is not in the database gets no theo, and that bet is named in unknown_bet_ids.
with ratings (player, bet_id, mean_stake, hours, rounds_per_hour) as (
    values
    ('Ana', 'baccarat/8d/banker', 500, 4, 72),
    ('Ana', 'roulette/european/red', 100, 1, 38),
    ('Ben', 'blackjack/6d_h17', 100, 6, 70),
    ('Cai', 'roulette/american/red', 25, 3, 38),
    ('Dee', 'limbo/0.99/2.00', 2, 5, 600)
),

paid as (
    select distinct
        ratings.bet_id,
        ratings.mean_stake,
        priced.house_edge,
        pow(priced.std_dev, 2) as variance
    from ratings
    inner join bets on ratings.bet_id = bets.bet_id
    cross join bet_at_stake(bets.bet_id, ratings.mean_stake) as priced
),

players as (
    select
        ratings.player,
        0.3 as comp_share,
        string_agg(distinct ratings.bet_id, ', ') filter (where paid.bet_id is null) as unknown_bet_ids,
        sum(ratings.mean_stake * ratings.hours * ratings.rounds_per_hour)::double as turnover,
        sum(ratings.mean_stake * ratings.hours * ratings.rounds_per_hour * paid.house_edge) as theo,
        sum(pow(ratings.mean_stake, 2) * ratings.hours * ratings.rounds_per_hour * paid.variance) as win_variance
    from ratings
    left join paid on ratings.bet_id = paid.bet_id and ratings.mean_stake = paid.mean_stake
    group by ratings.player
)

select
    player,
    turnover,
    if(unknown_bet_ids is null, round(theo, 2), null) as theoretical_win,
    if(unknown_bet_ids is null, round(sqrt(win_variance), 2), null) as win_std_dev,
    round(comp_share * theoretical_win, 2) as comps,
    unknown_bet_ids
from players
order by theoretical_win desc, player asc
