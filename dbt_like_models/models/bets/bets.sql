select
    bets.bet_id,
    bets.game,
    bets.bet_name,
    bets.is_featured,
    bets.method,
    bets.bet_order,
    labels.game_label,
    labels.family,
    bets.variant,
    bets.wager,
    bets.rtp,
    labels.sort_offset + bets.bet_order as sort_order,
    coalesce(bets.is_side_bet, false) as is_side_bet
from {{ source('games', 'bets') }} as bets
inner join {{ ref('bet_games') }} as labels on bets.game = labels.game
