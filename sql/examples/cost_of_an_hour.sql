-- What an hour's play costs on average, and how far a single hour strays from that.
-- The stakes and paces are assumptions: put in your own. Craps is paced in rolls, and a bet lasts several.
-- Payouts are rounded and capped by the terms of [house].
with plays (bet_id, stake, pace) as (
    values
    ('baccarat/8d/banker', 10, 72),
    ('blackjack/6d_h17', 10, 70),
    ('craps/pass', 10, 100),
    ('craps/pass/3_4_5x_odds', 10, 100),
    ('craps/any_seven', 10, 100),
    ('roulette/french/red', 10, 38),
    ('roulette/american/red', 10, 38),
    ('sic_bo/small', 10, 45),
    ('limbo/0.99/2.00', 10, 600)
),

hours as (
    select
        paid.bet_name,
        paid.house_edge,
        paid.std_dev,
        plays.stake,
        plays.pace / coalesce(craps.expected_rolls, 1) as rounds_per_hour
    from plays
    inner join bets on plays.bet_id = bets.bet_id and bets.is_featured
    left join craps_bets as craps on plays.bet_id = craps.bet_id
    cross join bet_at_stake(bets.bet_id, plays.stake) as paid
)

select
    bet_name,
    stake,
    round(rounds_per_hour, 1) as rounds,
    house_edge,
    round(stake * rounds_per_hour * house_edge, 2) as expected_loss,
    round(stake * sqrt(rounds_per_hour) * std_dev, 2) as std_dev_of_the_hour
from hours
order by expected_loss, bet_name
