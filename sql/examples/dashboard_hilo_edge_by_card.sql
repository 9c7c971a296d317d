-- Heat map: the edge of one hi-lo call by card and button. Filter on rounding and rtp.
select
    rounding,
    rtp,
    card_rank,
    card,
    button,
    payout_multiplier,
    house_edge
from hilo_buttons
order by rounding, rtp, card_rank, button
