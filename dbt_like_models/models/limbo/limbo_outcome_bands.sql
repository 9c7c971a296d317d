-- The bands start at 1.00 and at each featured target. Everything is in whole hundredths.
with starts as (
    select distinct round(target * 100)::bigint as low
    from {{ ref('limbo_targets') }}
    where is_featured
    union all
    select 100 as low
),

-- The draw reaches a target with chance rtp / target. It always reaches 1.00, and never passes the clamp.
bands as (
    select
        settings.*,
        starts.low,
        lead(starts.low) over (partition by settings.rtp order by starts.low) as next_low,
        case when starts.low = 100 then settings.rtp_denominator else settings.rtp_numerator end * 100 as reaching,
        settings.rtp_denominator * starts.low as cases
    from {{ source('limbo', 'limbo_settings') }} as settings
    cross join starts
),

fractions as (
    select
        *,
        coalesce(reaching * next_low - 100 * rtp_numerator * low, reaching) as top,
        cases * coalesce(next_low, 1) as bottom,
        coalesce(next_low - 1, low) as high
    from bands
)

select
    rtp,
    printf('×%.2f', low / 100) || case when high > low then printf(' to ×%.2f', high / 100) else '' end as band,
    low / 100 as lowest_multiplier,
    high / 100 as highest_multiplier,
    raw.significant(top / bottom) as probability,
    raw.fraction_text(top, bottom) as probability_fraction,
    raw.significant(bottom / top) as one_in,
    raw.significant(reaching / cases) as at_least_probability,
    greatest(200 * rtp_numerator // rtp_denominator, 100) / 100 as median_multiplier
from fractions
order by rtp, low
