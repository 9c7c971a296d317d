-- Most long shots reach every goal with one win, and are spared the search for a root.
with wanted as (
    select moments.bet_id
    from {{ ref('bet_moments') }} as moments
    where
        moments.is_featured or moments.least_loss < moments.most_loss
        or 1 + moments.least_win < (select max(goals.goal_units) from {{ source('scenarios', 'scenarios') }} as goals)
),

-- A push only delays a walk, so the chances here are those of a round that moves the balance.
moves as (
    select
        bet_id,
        game,
        is_featured,
        bet_order,
        fsum(probability) filter (where net_units > 0) as up,
        fsum(probability) filter (where net_units < 0) as down,
        min(net_units) filter (where net_units > 0) as least_win,
        max(net_units) as most_win,
        -max(net_units) filter (where net_units < 0) as least_loss,
        -min(net_units) as most_loss,
        fsum(probability * greatest(net_units, 0)) as gains,
        fsum(probability * greatest(-net_units, 0)) as losses,
        fsum(probability * net_units * net_units) as mean_square,
        bool_and(net_units = floor(net_units)) as is_whole,
        list({ 'p': probability, 'x': net_units }) filter (where net_units != 0) as steps
    from {{ ref('bet_outcomes') }}
    semi join wanted using (bet_id)
    where probability > 0
    group by bet_id, game, is_featured, bet_order
),

shapes as (
    select
        *,
        down / (up + down) as loss_share,
        least_loss = most_win and most_loss = least_win and least_win = most_win as is_even_money,
        raw.settled(losses - gains) as edge
    from moves
),

-- A bet that favours the player is mirrored, so that the root sought is always positive.
searches as (
    select
        * exclude (steps),
        case
            when edge != 0 and up > 0 and down > 0
                then list_transform(steps, lambda s: { 'p': s.p, 'x': sign(edge) * s.x })
        end as steps
    from shapes
),

-- No single win may contribute more than the whole of E[exp(theta * net)] = 1.
caps as (
    select
        *,
        list_min(list_transform(steps, lambda s: case when s.x > 0 then (1e-15 - ln(s.p)) / s.x end)) as cap
    from searches
),

roots as (
    select
        *,
        case when cap > 0 then raw.exponent_root(steps, 2 * abs(edge) / mean_square, cap) end as root
    from caps
),

brackets as (
    select
        *,
        case when cap > 0 then raw.exponent_bracket(steps, root, cap) end as bracket
    from roots
)

select
    * exclude (cap, root, bracket),
    sign(edge) * root as theta,
    case when edge > 0 then bracket[1] when edge < 0 then -bracket[2] else 0 end as theta_low,
    case when edge > 0 then bracket[2] when edge < 0 then -bracket[1] else 0 end as theta_high
from brackets
