-- title: Hi-lo price card
-- description: One call, cashed out at once. "Pays" includes the stake, "chance" is that of a right call,
--     and "edge" is the expected loss per stake. A blank means that the button is not offered on that card.
-- terms: {listed_odds}
-- bets: bet_id
-- tab: Hi-lo {tab}
-- pays: higher_or_same_pays, lower_or_same_pays, same_pays
-- covers: hilo
-- split: setting
-- format: *_pays = ×0.00##
-- format: *_chance, *_edge = 0.00%
select
    printf('RTP %.10g%%, rounding %s', 100 * rtp, replace(rounding, '_', ' ')) as setting,
    printf('%.10g%% %s', 100 * rtp, replace(rounding, '_', ' ')) as tab,
    min(bet_id) as bet_id,
    card,
    max(payout_multiplier) filter (where button = 'higher_or_same') as higher_or_same_pays,
    max(hit_probability) filter (where button = 'higher_or_same') as higher_or_same_chance,
    max(house_edge) filter (where button = 'higher_or_same') as higher_or_same_edge,
    max(payout_multiplier) filter (where button = 'lower_or_same') as lower_or_same_pays,
    max(hit_probability) filter (where button = 'lower_or_same') as lower_or_same_chance,
    max(house_edge) filter (where button = 'lower_or_same') as lower_or_same_edge,
    max(payout_multiplier) filter (where button = 'same') as same_pays,
    max(hit_probability) filter (where button = 'same') as same_chance,
    max(house_edge) filter (where button = 'same') as same_edge
from {{ ref('hilo_buttons') }}
group by rounding, rtp, card_rank, card
order by rounding desc, rtp desc, card_rank asc
