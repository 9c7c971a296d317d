select
    bet_id,
    doubled.total::integer as doubled_total,
    doubled.upcard,
    doubled.stand_value < -1 as should_rescue,
    raw.settled(doubled.stand_value) as stand_ev_units,
    bets.bet_order,
    bets.game,
    instr('23456789TA', doubled.upcard)::integer as upcard_order
from {{ source('blackjack', 'blackjack_doubled_hands') }} as doubled
inner join {{ ref('bets') }} as bets using (bet_id)
where bets.game = 'blackjack'
order by bets.bet_order, doubled_total, upcard_order
