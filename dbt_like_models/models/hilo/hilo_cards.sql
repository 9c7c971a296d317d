with sides as (
    select
        *,
        row_number() over (partition by rounding, rtp, card_rank order by winning_ranks desc, button asc) as side
    from {{ ref('hilo_buttons') }}
)

select
    rounding,
    rtp,
    card_rank,
    card,
    likelier.button as likelier_button,
    likelier.winning_ranks as likelier_winning_ranks,
    likelier.hit_probability as likelier_hit_probability,
    likelier.payout_multiplier as likelier_payout_multiplier,
    likelier.house_edge as likelier_house_edge,
    unlikelier.button as unlikelier_button,
    unlikelier.winning_ranks as unlikelier_winning_ranks,
    unlikelier.hit_probability as unlikelier_hit_probability,
    unlikelier.payout_multiplier as unlikelier_payout_multiplier,
    unlikelier.house_edge as unlikelier_house_edge,
    case
        when likelier.house_edge < unlikelier.house_edge then 'likelier'
        when likelier.house_edge > unlikelier.house_edge then 'unlikelier'
        else 'equal'
    end as cheaper_side
from sides as likelier
inner join sides as unlikelier using (rounding, rtp, card_rank, card)
where likelier.side = 1 and unlikelier.side = 2
order by rounding desc, rtp asc, card_rank asc
