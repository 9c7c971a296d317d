-- The solver's results, where the risk stage has any, and otherwise closed forms and bounds.
with solved as (
    {% if load_relation(source('risk', 'risk_to_goal')) %}
        select * from {{ source('risk', 'risk_to_goal') }}
    {% else %}
        select
            '' as bet_id,
            0 as bankroll_units,
            0 as goal_units,
            0::double as ruin_lower,
            0::double as ruin_upper,
            0::double as expected_rounds
        where false
    {% endif %}
),

tightest as (
    select
        bounds.bet_id,
        bounds.game,
        bounds.is_featured,
        bounds.bet_order,
        bounds.bankroll_units,
        bounds.goal_units,
        case
            when bounds.method = 'exact' then bounds.ruin_lower
            when solved.ruin_lower = solved.ruin_upper then solved.ruin_lower
            else greatest(bounds.ruin_lower, solved.ruin_lower)
        end as lowest,
        case
            when bounds.method = 'exact' then bounds.ruin_upper
            when solved.ruin_lower = solved.ruin_upper then solved.ruin_upper
            else least(bounds.ruin_upper, solved.ruin_upper)
        end as highest,
        bounds.is_in_doubt,
        bounds.ruin_normal_approx,
        solved.expected_rounds,
        case
            when bounds.bet_method != 'exact' then bounds.bet_method
            when bounds.may_be_short_of_a_raise then 'approximate'
            when solved.ruin_lower = solved.ruin_upper then 'exact'
            else bounds.method
        end as method
    from {{ ref('ruin_bounds') }} as bounds
    left join solved
        on
            bounds.walk_id = solved.bet_id
            and bounds.bankroll_units = solved.bankroll_units and bounds.goal_units = solved.goal_units
),

-- Between bounds that are over a point apart, one figure would be a guess.
figures as (
    select
        *,
        case when highest - lowest <= 0.01 then (lowest + highest) / 2 end as middle
    from tightest
)

select
    bet_id,
    game,
    is_featured,
    bankroll_units::integer as bankroll_units,
    goal_units::integer as goal_units,
    raw.chance(middle, is_in_doubt) as ruin_probability,
    -- A bound of 0 or 1 claims no certainty, and would not hold if it were moved.
    raw.chance(lowest, is_in_doubt and lowest = highest) as ruin_lower,
    raw.chance(highest, is_in_doubt and lowest = highest) as ruin_upper,
    method,
    raw.chance(ruin_normal_approx, true) as ruin_normal_approx,
    expected_rounds,
    bet_order
from figures
