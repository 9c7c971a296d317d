with sessions as (
    select
        totals.* exclude (method),
        labels.* exclude (bet_id, method),
        bets.bet_order,
        case when bets.method = 'exact' then totals.method else bets.method end as method,
        totals.rounds * labels.house_edge as loss,
        sqrt(totals.rounds * labels.variance) as spread
    from {{ source('risk', 'risk_totals') }} as totals
    inner join {{ ref('bets') }} as bets using (bet_id)
    inner join {{ ref('featured_bets') }} as labels using (bet_id)
    where bets.is_featured
)

select
    bet_id,
    game,
    bet_name,
    rounds::integer as rounds,
    raw.significant(loss) as expected_loss_units,
    raw.significant(spread) as std_dev_units,
    raw.significant(raw.settled(-loss - 3 * spread)) as band_lower_units,
    raw.significant(raw.settled(-loss + 3 * spread)) as band_upper_units,
    outside_band_probability,
    ahead_probability,
    net_p01_units,
    net_p05_units,
    net_p25_units,
    net_p50_units,
    net_p75_units,
    net_p95_units,
    net_p99_units,
    method,
    -- The margin keeps a whole quotient, computed from rounded figures, from landing just under itself.
    case
        when house_edge > 0 then try_cast(floor(4 * variance / house_edge / house_edge * (1 + 1e-10)) + 1 as bigint)
    end as rounds_to_two_sigma_loss,
    bet_order,
    game_label,
    family,
    family_label,
    variant,
    rtp,
    is_headline,
    sort_order
from sessions
order by game, bet_order, rounds
