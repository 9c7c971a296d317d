select
    offers.name,
    offers.bet_id,
    offers.game,
    labels.bet_label,
    paid.outcome,
    paid.chance as probability,
    raw.significant(1 / nullif(paid.chance, 0)) as one_in,
    raw.with_stake(paid.paid_net) as payout_multiplier,
    raw.tidy(paid.paid_net) as net_units,
    raw.tidy(paid.listed_net) as listed_net_units,
    offers.stake,
    raw.significant(offers.stake * (1 + paid.paid_net)) as payout,
    paid.is_capped,
    offers.method,
    offers.house_order
from {{ ref('house_games') }} as offers
inner join {{ ref('house_bet_labels') }} as labels on offers.house_order = labels.house_order
cross join
    raw.house_outcomes(
        offers.bet_id, offers.stake, offers.payout_decimals, offers.payout_rounding, offers.max_payout
    ) as paid
order by offers.house_order asc, paid.listed_net desc, paid.outcome asc
