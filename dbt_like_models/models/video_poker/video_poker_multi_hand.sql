with rounds as (
    select
        paytables.*,
        counts.hands,
        paytables.variance + (counts.hands - 1) * paytables.hand_covariance as per_hand
    from {{ ref('video_poker_paytables') }} as paytables
    cross join (values (1), (3), (5), (10), (50), (100)) as counts (hands)
)

select
    bet_id,
    variant_label,
    paytable_label,
    hands as hands_per_deal,
    return_to_player,
    raw.significant(hands * per_hand) as deal_variance,
    raw.significant(sqrt(hands * per_hand)) as deal_std_dev,
    raw.significant(per_hand) as variance_per_hand,
    bet_order,
    game
from rounds
order by bet_order, hands_per_deal
