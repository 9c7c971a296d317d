-- The linter cannot parse DuckDB's lambdas of two parameters.
-- noqa: disable=PRS

-- The chance of ruin before the balance reaches a goal, for any bet in the table bets, at one unit a round and with no
-- limit on the rounds. One row, with ruin_probability, ruin_lower, ruin_upper and method, as in risk_of_ruin.
-- What a few seconds cannot solve is bounded. It refuses a goal over 10,000, unless a formula or the build solves it.
-- The chance is 0 or 1 only if that is certain. Payouts are as listed: for the terms of [house], use oddsdb ruin.
-- It refuses to read another database's bets: USE its own database first.
-- Example: select ruin_probability from ruin_before('limbo/0.99/1.50', 10, 20)
-- Gives: 0.6050117409
create macro ruin_before(bet_id, bankroll, goal) as table
    with prepared as (
        select
            *,
            case when plan != 'known' then raw.walk_exponents(steps, drift) end as exponents,
            case when plan = 'by_rounds' then raw.last_play(q, p, most_loss, most_win, start, size, rounds) end as play,
            greatest(-lattice.steps[1].jump, 1) as down,
            greatest(list_filter(lattice.steps, lambda s: s.jump < lattice.size)[-1].jump, 1) as up
        from raw.ruin_plans(bet_id, bankroll, goal, 'BETS_FINGERPRINT')
    ),

    prepared_exits as (
        select
            *,
            case when plan = 'lattice' then raw.first_exits(lattice.steps, down, up, lattice.size) end as exits
        from prepared
    ),

    solved as (
        select
            *,
            case plan
                when 'known' then known_ruin
                when 'skip_free' then raw.skip_free_ruin(steps, q, start, size)
                when 'lattice' then raw.lattice_ruin(exits, down, lattice.start, lattice.size)
            end as ruin,
            case
                when plan = 'by_rounds' then raw.play_bounds(play, exponents, size, most_loss, most_win)
                else raw.martingale_bounds(exponents, start, size, most_loss, most_win)
            end as bounds
        from prepared_exits
    ),

    -- The better side gives the lower bound, and the worse side the upper. least and greatest pass over NULL.
    tightest as (
        select
            min(greatest(ruin, bounds[1], known_lower)) as lowest,
            max(least(ruin, bounds[2], known_upper)) as highest,
            any_value(bet_method) as bet_method,
            any_value(may_be_short_of_a_raise) as may_be_short_of_a_raise,
            any_value(is_in_doubt) as is_in_doubt,
            bool_and(plan = 'known') as is_known
        from solved
    ),

    -- A figure keeps only the digits that are sure. Bounds move outwards by more than arithmetic and rounding can err.
    figures as (
        select
            *,
            case
                when is_known and lowest = highest then raw.chance(lowest, is_in_doubt)
                when highest - lowest <= 1e-12 * highest then raw.uncertain(printf('%.10e', lowest)::double)
                when highest - lowest <= 1e-9 then raw.uncertain(round((lowest + highest) / 2, 10))
            end as exact,
            raw.significant(lowest * (1 - 1e-10)) as at_least,
            raw.significant(case when highest * (1 + 1e-10) > 1 then 1 else highest * (1 + 1e-10) end) as at_most
        from tightest
    )

    select
        -- Between bounds that are over a point apart, one figure would be a guess.
        coalesce(exact, case when highest - lowest <= 0.01 then raw.chance((at_least + at_most) / 2, true) end)
            as ruin_probability,
        coalesce(exact, at_least) as ruin_lower,
        coalesce(exact, at_most) as ruin_upper,
        case
            when bet_method != 'exact' then bet_method
            when may_be_short_of_a_raise then 'approximate'
            when exact is not null then 'exact'
            when lowest is not null then 'bounded'
        end as method
    from figures;
