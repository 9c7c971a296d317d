with banks as (
    select
        *,
        case when edge > 0 and up > 0 then raw.bank_kelly(steps, most_win) when edge <= 0 then 0 end as kelly_share,
        -- The root itself where its bracket confirms it, and otherwise the safe end of the bracket.
        case when theta_high - theta_low < 1e-6 * theta_low then theta else theta_low end as exponent
    from {{ ref('bet_walks') }}
    where is_featured
)

select
    bet_id,
    game,
    bets.bet_name,
    risks.accepted_risk::double as accepted_risk,
    raw.significant(
        case
            when banks.up is null then 0
            when banks.exponent > 0 then -ln(risks.accepted_risk::double) / banks.exponent
        end
    ) as reserve_units,
    raw.significant(banks.kelly_share) as kelly_stake_share,
    raw.significant(1 / nullif(banks.kelly_share, 0)) as kelly_bank_units,
    banks.edge as house_edge,
    case when bets.method = 'exact' then 'bounded' else bets.method end as method,
    bets.bet_order,
    labels.game_label,
    labels.family,
    labels.family_label,
    labels.variant,
    labels.rtp,
    labels.is_headline,
    labels.sort_order
from banks
inner join {{ ref('bets') }} as bets using (bet_id, game, is_featured)
cross join (values (0.05), (0.01), (0.001)) as risks (accepted_risk)
inner join {{ ref('featured_bets') }} as labels using (bet_id, game)
order by game asc, bets.bet_order asc, accepted_risk desc
