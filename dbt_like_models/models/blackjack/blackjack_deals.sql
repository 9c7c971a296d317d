select
    decisions.*,  -- noqa: AM04
    bets.bet_order,
    case when low_card = 'A' then 'A' || high_card else high_card || low_card end as player_cards,
    case
        when low_card = high_card then 'pair_' || low_card
        when total = 21 then 'blackjack'
        else (case when is_soft then 'soft_' else 'hard_' end) || total
    end as player_hand,
    (case when low_card = high_card then 60 + instr('23456789TA', low_card) else total + 30 * is_soft::integer end)
    * 10 + instr('23456789TA', upcard) as cell_order
from {{ source('blackjack', 'blackjack_decisions') }} as decisions
inner join {{ ref('bets') }} as bets using (bet_id)
where bets.game = 'blackjack'
