-- The linter cannot parse DuckDB's lambdas of two parameters.
-- noqa: disable=PRS

-- The exact chance of ruin within a number of rounds, for any bet in the table bets, at one unit a round.
-- One row, with ruin_probability and expected_rounds. It refuses over 10,000 rounds or 200 million steps.
-- The chance is 0 or 1 only if that is certain. Payouts are as listed: for the terms of [house], use oddsdb ruin.
-- It refuses to read another database's bets: USE its own database first.
-- Example: select ruin_probability from ruin_within('limbo/0.99/2.00', 10, 100)
-- Gives: 0.3524173259
create macro ruin_within(bet_id, bankroll, rounds) as table
    with recursive asked as (
        select
            bet_id::varchar as wanted,
            bankroll::double - 1 as room,
            case
                when not (bankroll >= 1 and rounds between 1 and 10000 and rounds = floor(rounds))
                    then error('ruin_within: the bankroll must be 1 or more, and rounds a whole number from 1 to 10000')
                else rounds::integer
            end as horizon
    ),

    outcomes as (
        select
            list({ 'chance': o.probability, 'net': o.net_units, 'parts': split(o.net_units_fraction, '/') }) as listed,
            greatest(-min(o.net_units), 0) as most_loss
        from {{ ref('bet_outcomes') }} as o
        inner join asked on o.bet_id = asked.wanted
        where o.probability_fraction is distinct from '0'
    ),

    -- A win of all that can ever be lost ends the danger, so it need not be followed.
    followed as (
        select
            *,
            list_filter(listed, lambda o: o.net < most_loss * horizon) as near,
            list_reduce(
                [1] || list_transform(near, lambda o: coalesce(o.parts[2]::hugeint, 1)), lambda a, b: lcm(a, b)
            ) as per_unit
        from asked
        cross join outcomes
    ),

    -- Balances are whole multiples of 1 / per_unit, so no comparison is left to floating point. The balances
    -- of one round are limited by that lattice, and by the ways to mix the outcomes.
    lattice as (
        select
            *,
            list_transform(
                near, lambda o: (o.parts[1]::hugeint * (per_unit // coalesce(o.parts[2]::hugeint, 1)))::bigint
            ) as jumps,
            len(near) + 1 as kinds,
            exp(least(lgamma(horizon + kinds) - lgamma(horizon + 2) - lgamma(kinds), 50)) * kinds as mixes
        from followed
    ),

    frame as (
        select
            *,
            coalesce(-list_min(jumps), 0) as worst,
            case
                when not raw.is_at_home('BETS_FINGERPRINT', 'ruin_within') then null
                when wanted || room || horizon is null then null
                when listed is null
                    then error('ruin_within: no bet has the id ' || wanted || '; oddsdb ruin prices unbuilt ids')
                when len(near) * horizon * least(most_loss * per_unit * horizon, mixes) > 2.1e8
                    then error('ruin_within: this walk is past the limit of 200 million steps; use oddsdb ruin')
                else floor(least(room * per_unit * (1 + 1e-14), 1e18))::bigint
            end as start
        from lattice
    ),

    -- Position -1 holds the walks that were ruined in that round. The steps ride along as rows with a jump,
    -- because older clients would compute any other relation anew in every round.
    walk (played, position, jump, chance, horizon, worst) as (
        select
            0,
            unnest([start] || list_transform(jumps, lambda unused: null::bigint)),
            unnest([null::bigint] || jumps),
            unnest([1::double] || list_transform(near, lambda o: o.chance)),
            horizon,
            worst
        from frame
        union all
        select
            now.played + 1,
            case when now.jump is null then greatest(now.position + step.jump, -1) end,
            now.jump,
            case when now.jump is null then sum(now.chance * step.chance) else any_value(now.chance) end,
            now.horizon,
            now.worst
        from walk as now
        cross join walk as step
        where
            step.jump is not null and now.played < now.horizon
            and (
                now.jump is not null
                or (now.position between 0 and (now.horizon - now.played) * now.worst - 1 and now.chance > 1e-290)
            )
        group by 1, 2, 3, 5, 6
    ),

    totals as (
        select
            count(position) > 0 as is_asked,
            coalesce(fsum(chance) filter (where position < 0), 0) as ruined,
            any_value(horizon) - coalesce(fsum(chance * (horizon - played)) filter (where position < 0), 0) as played
        from walk
    ),

    -- Ruin is impossible if the worst result in every round avoids it, and certain if the best one does not.
    verdict as (
        select
            start - horizon::hugeint * worst < 0 as can_happen,
            len(near) < len(listed) or start + horizon::hugeint * list_max(jumps) >= 0 as can_fail
        from frame
    )

    select
        case
            when not is_asked then null
            when not can_happen then 0
            when not can_fail then 1
            else raw.uncertain(printf('%.11e', ruined)::double)
        end as ruin_probability,
        case when is_asked then printf('%.11e', played)::double end as expected_rounds
    from totals
    cross join verdict;
