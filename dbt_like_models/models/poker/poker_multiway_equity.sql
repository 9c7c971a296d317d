select
    hand,
    shares.opponents::integer as opponents,
    case
        when shares.standard_error is null then raw.significant(shares.equity)
        else round(shares.equity, 5)
    end as equity,
    case when shares.standard_error is null then 'exact' else 'simulated' end as method,
    round(shares.standard_error, 5) as standard_error,
    hands.hand_order
from {{ source('multiway', 'poker_multiway_shares') }} as shares
inner join {{ ref('poker_starting_hands') }} as hands using (hand)
order by hands.hand_order, opponents
