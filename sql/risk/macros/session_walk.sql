-- The linter cannot parse DuckDB's lambdas of two parameters.
-- noqa: disable=PRS

-- A session is walked on whole numbers, so that no tie at ruin or at the goal is left to floating point. A place is a
-- result in steps of 1 / per_stake stakes. Places are doubles, which hold whole numbers exactly, and any jackpot.

-- The numbers of a session, checked: one row, or none if `rounds` is NULL. It reads no table, so it cannot mistake
-- a caller's column for its own.
create macro raw.session_numbers(caller, bankroll, rounds, stake, goal) as table
    with asked as (
        select
            bankroll::varchar as asked_bankroll,
            rounds::varchar as asked_rounds,
            goal::varchar as asked_goal,
            raw.tidy(try_cast(stake::varchar as double)) as staked
    ),

    parsed as (
        select
            *,
            raw.tidy(try_cast(asked_bankroll as double)) as opening,
            raw.tidy(try_cast(asked_goal as double)) as target,
            try_cast(asked_rounds as double) as horizon
        from asked
    )

    select
        opening,
        horizon,
        -- In decimals, since the doubles 100.1 and 100 are not 0.1 apart.
        (
            try_cast(target::varchar as decimal(38, 18)) - coalesce(try_cast(opening::varchar as decimal(38, 18)), 0)
        )::double as to_goal
    from parsed
    where case
        when asked_rounds is null then false
        when not coalesce(horizon >= 1 and horizon = floor(horizon), false)
            then error(caller || ': rounds must be a whole number from 1, not ' || asked_rounds)
        when horizon > 10000
            then error(caller || ': over 10,000 rounds are past the limit; use the command oddsdb session')
        when asked_bankroll is not null and (opening < staked or not coalesce(opening between 0 and 1e18, false))
            then error(caller || ': the bankroll must be a number from one stake to 1e18, not ' || asked_bankroll)
        when asked_goal is not null and not coalesce(target > coalesce(opening, 0) and target <= 1e18, false)
            then error(caller || ': the goal is a balance above the bankroll, up to 1e18, not ' || asked_goal)
        else true
    end;

-- What a row of raw.paid_outcomes pays, in stakes, is a fraction with this denominator. NULL if that is too long.
create macro raw.paid_denominator(paid_net, is_capped, amount, cap, coins, listed_denominator) as (
    case
        when is_capped
            then
                raw.coins_in(amount::varchar, 18)
                // gcd(raw.coins_in(amount::varchar, 18), raw.coins_in(raw.tidy(cap)::varchar, 18))
        when coins is null then listed_denominator
        -- A prize of so many coins is beyond any tie.
        when abs(paid_net * coins::double) > 1e15 then 1
        else coins // gcd(coins, (paid_net * coins::double)::hugeint)
    end
);

-- Smaller chances are dropped. A walk for ruin alone is short enough to keep the digits of the tiniest.
create macro raw.negligible(only_ruin) as case when only_ruin then 1e-290 else 1e-15 end;

-- About how many different places have a chance above e^-tail after so many rounds of steps in rising order. Each
-- outcome multiplies their number by how often it may plausibly occur, until they fill the width of their spread.
create macro raw.likely_places(steps, rounds, tail) as list_reduce(
    list_transform(
        steps,
        lambda s: list_transform(
            [least(rounds, greatest(sqrt(8 * tail * rounds * s.chance), tail / ln(7 + 1 / (rounds * s.chance))))],
            lambda times: case
                when s.jump = steps[1].jump then { 'places': 1::double, 'width': 0::double }
                else { 'places': 1 + times, 'width': times * least(s.jump - steps[1].jump, 1e100) }
            end
        )[1]
    ),
    lambda a, b: {
        'places': least(a.places * b.places, 1 + sqrt(a.width * a.width + b.width * b.width)),
        'width': sqrt(a.width * a.width + b.width * b.width)
    }
).places;

-- One row that lays out a session's walk: its `steps`, ruin below the place `low`, and the goal from `high`.
-- With `only_ruin`, `high` is instead where a walk is safe, and it comes `nearing` closer in every round.
create macro raw.session_plan(
    caller, fingerprint, only_ruin, bet, bankroll, rounds, stake, goal,
    decimals, max_profit, rounding, max_payout, max_multiplier, cashback
) as table
    with outcomes as (
        select
            any_value(amount) as amount,
            any_value(listed_method) as listed_method,
            bool_or(is_doubtful) as is_doubtful,
            raw.settled(fsum(chance * credited_net)) as mean,
            min(credited_net) as worst,
            max(credited_net) as best,
            1000000 // gcd(1000000, round(any_value(cashback_share) * 1e6)::hugeint) as cashback_denominator,
            list({
                'net': credited_net,
                'chance': greatest(chance, 1e-300),
                'denominator': raw.paid_denominator(paid_net, is_capped, amount, cap, coins, denominator)
            } order by paid_net) as paid
        from raw.paid_outcomes(
            caller, fingerprint, bet, stake, decimals, max_profit, rounding, max_payout, max_multiplier, cashback
        )
        where is_possible
    ),

    -- A win of all that can ever be lost ends the danger of ruin. Past `finest`, doubles could miss a tie.
    lattice as (
        select
            *,
            list_filter(paid, lambda o: not only_ruin or o.net < -worst * horizon) as followed,
            floor(1e14 / (horizon * greatest(-worst, 1, least(coalesce(to_goal, 0) / amount / horizon, best))))::hugeint
                as finest,
            list_reduce(
                [cashback_denominator] || list_transform(followed, lambda o: least(o.denominator, 1e18::hugeint)),
                lambda a, b: least(lcm(a, b), 1e18::hugeint)
            ) as needed,
            least(needed, greatest(finest, 1))::double as per_stake
        from raw.session_numbers(caller, bankroll, rounds, stake, goal)
        cross join outcomes
        where amount is not null
    ),

    -- The margins keep a whole number of places from landing just beside itself.
    barriers as (
        select
            *,
            list_transform(followed, lambda o: { 'jump': round(o.net * per_stake), 'chance': o.chance }) as steps,
            horizon * round(worst * per_stake) as lowest,
            horizon * round(best * per_stake) as highest,
            coalesce(per_stake - floor(opening / amount * per_stake * (1 + 2e-15)), '-inf'::double) as low,
            case when only_ruin then greatest(-round(worst * per_stake), 0) else 0 end as nearing,
            case
                when only_ruin then low + horizon * nearing
                else coalesce(ceil(to_goal / amount * per_stake * (1 - 2e-15)), 'inf'::double)
            end as high,
            len(steps) as kinds
        from lattice
    )

    select
        amount, opening, horizon, mean, per_stake, steps, lowest, highest, low, high, nearing,
        case
            when listed_method != 'exact' then listed_method
            -- The last is a raise that the balance may not cover.
            when is_doubtful or needed > finest or (worst < -1 and opening + amount * horizon * worst < 0)
                then 'approximate'
            else 'exact'
        end as method
    from barriers
    where case
        when kinds < 2 then true
        when kinds * horizon * least(
            high - low,
            -- The ways to mix the outcomes, on average over the rounds.
            exp(least(lgamma(horizon + kinds + 1) - lgamma(horizon + 2) - lgamma(kinds + 1), 50)),
            raw.likely_places(steps, horizon, -ln(raw.negligible(only_ruin)))
        ) > 2.1e8
            then error(caller || ': this walk is past the limit of 200 million steps; use the command oddsdb session')
        else true
    end;

-- The columns of raw.session_plan beside each place where the session can end, with its `chance`, its `result` in money,
-- and the rounds that ending there is expected to leave `unplayed`.
create macro raw.session_ends(
    caller, fingerprint, only_ruin, bet, bankroll, rounds, stake, goal,
    decimals, max_profit, rounding, max_payout, max_multiplier, cashback
) as table
    with recursive laid_out as (
        select
            *,
            [{ 'place': 0::double, 'chance': 1::double, 'jump': null::double }]
            || list_transform(steps, lambda s: { 'place': null::double, 'chance': s.chance, 'jump': s.jump })
                as first_rows
        from raw.session_plan(
            caller, fingerprint, only_ruin, bet, bankroll, rounds, stake, goal,
            decimals, max_profit, rounding, max_payout, max_multiplier, cashback
        )
    ),

    -- The steps ride along as rows without a place, because older clients would compute any other relation anew in
    -- every round. They also bring the rounds that are left, and the limits within which a walk goes on.
    walk (rounds_left, place, chance, jump, low, high, nearing) as (
        select horizon, unnest(first_rows, recursive := true), low, high, nearing from laid_out
        union all
        from (
            select rounds_left - 1, null, chance, jump, low, high - nearing, nearing
            from walk
            where place is null and rounds_left > 1
            union all
            select
                any_value(step.rounds_left) - 1, now.place + step.jump, sum(now.chance * step.chance),
                null, null, null, null
            from walk as now
            cross join walk as step
            where
                now.place is not null and now.chance > raw.negligible(only_ruin) and step.place is null
                -- As one condition, since two comparisons would become a far slower kind of join.
                and (now.place >= step.low and now.place < step.high) is true
            group by 2
        )
    ),

    ends as (
        select
            laid_out.* exclude (steps, first_rows),
            walk.place,
            fsum(walk.chance) as chance,
            fsum(walk.chance * walk.rounds_left) as unplayed
        from laid_out
        left join walk on case
            when walk.place is null then false
            when only_ruin then walk.place < laid_out.low
            else walk.place < laid_out.low or walk.place >= laid_out.high or walk.rounds_left = 0
        end
        group by all
    )

    select
        * exclude (method),
        raw.significant(place * amount / per_stake) as result,
        -- What was dropped on the way is missing from the sum.
        case
            when method = 'exact' and not only_ruin and sum(chance) over () < 1 - 1e-9 then 'approximate'
            else method
        end as method
    from ends;
