-- exp(theta * balance) is a martingale, so the chance of ruin follows from where the walk ends on either
-- side. It rises with both end points and with theta, and their extremes bound it. See docs/methods.md.
with bets as (
    select
        moments.* exclude (method),
        moments.method as bet_method,
        moments.loss_probability / nullif(moments.win_probability + moments.loss_probability, 0) as loss_share,
        raw.settled(-moments.mean) as edge,
        -- NULL for the long shots, which the solver never has. A join on this passes them by.
        roots.bet_id as walk_id,
        roots.is_even_money,
        roots.theta_low,
        roots.theta_high,
        -- Whole-number payouts end at least one unit beyond what they must pass.
        roots.is_whole::integer as grain
    from {{ ref('bet_moments') }} as moments
    left join {{ ref('bet_walks') }} as roots using (bet_id)
),

walks as (
    select
        bets.*,
        scenarios.bankroll_units,
        scenarios.goal_units,
        -- Distances from the start.
        scenarios.bankroll_units - 1 as to_ruin,
        scenarios.goal_units - scenarios.bankroll_units as to_goal,
        case
            when -bets.most_loss < bets.most_win
                then 2 * bets.edge / greatest(bets.mean_square - bets.edge * bets.edge, 1e-300)
        end as normal_theta,
        -- The margin keeps a quotient such as 9 / 0.1 from landing just under a whole number.
        floor(to_ruin / bets.least_loss + 1e-9) + 1 as losses_to_ruin
    from bets
    cross join {{ source('scenarios', 'scenarios') }} as scenarios
),

closed_forms as (
    select
        *,
        case
            when least_loss is null then 0
            when least_win is null then 1
            when least_loss = most_loss and least_win - (losses_to_ruin - 1) * least_loss >= to_goal - 1e-9
                then pow(loss_share, losses_to_ruin)
        end as closed_form
    from walks
),

-- Exponent, distance down and distance up: for the lower bound and the upper bound.
-- Even money never overshoots, so there the two are one and exact.
ends as (
    select
        *,
        case
            when closed_form is not null then null
            when is_even_money
                then [[ln(loss_probability / win_probability), losses_to_ruin, ceil(to_goal / most_win - 1e-9)]]
            else [
                [theta_low, to_ruin + most_loss, to_goal],
                [theta_high, to_ruin + grain, to_goal + most_win - grain]
            ]
        end as ends
    from closed_forms
),

chances as (
    select
        *,
        case
            when closed_form is null then list_transform(ends, lambda e: raw.exit_below(e[1], e[2], e[3]))
        end as chances
    from ends
),

labelled as (
    select
        *,
        coalesce(closed_form, case when is_even_money then chances[1] end) as exact
    from chances
)

-- Bounds move outwards by more than the arithmetic and the rounding for display can err.
select
    bet_id,
    game,
    is_featured,
    bet_order,
    bankroll_units,
    goal_units,
    coalesce(exact, greatest(chances[1], pow(loss_share, losses_to_ruin)) * (1 - 1e-11)) as ruin_lower,
    coalesce(exact, least(chances[2] * (1 + 1e-11), 1)) as ruin_upper,
    case when exact is null then 'bounded' else 'exact' end as method,
    bet_method,
    walk_id,
    least_win is not null and least_loss is not null as is_in_doubt,
    most_loss > 1 as may_be_short_of_a_raise,
    -- The textbook takes the walk for a Brownian motion with the bet's mean and variance.
    raw.exit_below(normal_theta, bankroll_units, to_goal) as ruin_normal_approx
from labelled
