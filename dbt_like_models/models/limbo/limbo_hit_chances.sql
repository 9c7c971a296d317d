with sessions as (
    select
        *,
        unnest([10, 30, 100, 300, 1000, 3000, 10000, 30000]) as rounds,
        -- Not the rounded win_probability: a power of 30,000 would magnify its last digit.
        rtp / target as p
    from {{ ref('limbo_targets') }}
    where is_featured
),

chances as (
    select
        *,
        exp(rounds * raw.log1p(-p)) as no_win,
        rounds * p * exp((rounds - 1) * raw.log1p(-p)) as one_win,
        rounds * (rounds - 1) / 2 * p * p * exp((rounds - 2) * raw.log1p(-p)) as two_wins,
        at_least_once(p, rounds) as some_win
    from sessions
)

select
    bet_id,
    rtp,
    target,
    rounds,
    win_probability,
    raw.chance(no_win, p < 1) as no_win_probability,
    raw.chance(one_win, p < 1) as one_win_probability,
    raw.chance(two_wins, p < 1) as two_wins_probability,
    raw.chance(some_win, p < 1) as at_least_one_win_probability,
    one_in as expected_wait_rounds,
    tries_needed(p, 0.5) as rounds_for_50,
    tries_needed(p, 0.95) as rounds_for_95,
    tries_needed(p, 0.99) as rounds_for_99,
    'limbo' as game
from chances
order by rtp, target, rounds
