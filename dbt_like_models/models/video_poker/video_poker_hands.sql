with finals as (
    select
        *,
        (sum(combinations) over (partition by bet_id))::bigint as deals
    from {{ source('video_poker', 'video_poker_finals') }}
)

select
    bet_id,
    paytables.variant_label,
    paytables.paytable_label,
    finals.final_hand,
    finals.final_hand_label,
    (row_number() over (partition by bet_id order by finals.pays desc, finals.place asc))::integer as final_hand_order,
    raw.significant(finals.pays) as payout_multiplier,
    finals.combinations,
    finals.deals,
    raw.significant(finals.combinations / finals.deals) as probability,
    raw.significant(finals.deals / nullif(finals.combinations, 0)) as one_in,
    raw.significant(finals.pays * finals.combinations / finals.deals) as return_contribution,
    paytables.bet_order,
    paytables.game
from finals
inner join {{ ref('video_poker_paytables') }} as paytables using (bet_id)
order by paytables.bet_order, final_hand_order
