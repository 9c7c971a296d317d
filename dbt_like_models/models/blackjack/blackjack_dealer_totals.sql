select
    bet_id,
    results.upcard,
    results.dealer_result,
    raw.significant(results.probability) as probability,
    raw.significant(
        case when results.dealer_result = 'blackjack' then 0 else results.probability end
        / sum(case when results.dealer_result = 'blackjack' then 0 else results.probability end)
            over (partition by bet_id, results.upcard)
    ) as no_blackjack_probability,
    bets.bet_order,
    bets.game,
    instr('23456789TA', results.upcard)::integer as upcard_order
from {{ source('blackjack', 'blackjack_dealer_results') }} as results
inner join {{ ref('bets') }} as bets using (bet_id)
where bets.game = 'blackjack'
order by bets.bet_order, upcard_order, results.dealer_result
