-- A random hand gets an even share of the pot. The simulated mean may be off by five times its largest possible error.
select
    shares.opponents,
    sum(hands.probability * shares.equity) as mean_equity
from {{ ref('poker_multiway_equity') }} as shares
inner join {{ ref('poker_starting_hands') }} as hands using (hand)
group by shares.opponents
having
    abs(mean_equity - 1 / (shares.opponents + 1))
    > 1e-12 + 5 * sum(hands.probability * coalesce(shares.standard_error, 0))
