-- The chance of ruin before the balance reaches a goal, for any bet in the table bets, at one unit a round and with no
-- limit on the rounds. One row, with ruin_probability, ruin_lower, ruin_upper and method, as in risk_of_ruin.
-- What a few seconds cannot solve is bounded. It refuses a goal over 10,000, unless a formula or the build solves it.
-- The chance is 0 or 1 only if that is certain. Payouts are as listed: for the terms of [house], use oddsdb ruin.
-- It refuses to read another database's bets: USE its own database first.
-- Example: select ruin_probability from ruin_before('limbo/0.99/1.50', 10, 20)
-- Gives: 0.6050117409
create macro ruin_before(bet_id, bankroll, goal) as table
    with walks as (
        select
            *,
            least_loss = most_loss and least_win = most_win as is_win_or_lose,
            start // least_loss + 1 as losses_to_ruin,
            case when win_chance < 0.5 then raw.log1p(-win_chance) when loss_chance > 0 then ln(loss_chance) end
                as log_loss_chance,
            exp(losses_to_ruin * log_loss_chance) as only_losses
        from raw.ruin_walks(bet_id, bankroll, goal, 'BETS_FINGERPRINT')
    ),

    -- What the build has solved, and the closed forms of the model ruin_bounds.
    known as (
        select
            *,
            case
                when stored_lower = stored_upper then stored_lower
                when best <= 0 and worst < 0 then 1
                when least_loss is null then 0
                when least_win is null then 1
                -- Any win reaches the goal.
                when least_loss = most_loss and start % most_loss + least_win >= size then only_losses
                -- The gambler's ruin.
                when is_win_or_lose and most_win = most_loss
                    then raw.exit_below(
                        abs(sign(drift)) * ln(loss_chance / win_chance), losses_to_ruin, ceil((size - start) / most_win)
                    )
            end as known_ruin
        from walks
    ),

    -- A macro works out its arguments wherever it uses them, so each long list is made a step ahead.
    with_exponents as (
        select
            *,
            case when known_ruin is null then raw.walk_exponents(steps, drift) end as exponents
        from known
    ),

    -- The first way that applies. Those that solve the walk are in the files ruin_before_lattice and _win_or_lose.
    plans as (
        select
            *,
            raw.martingale_bounds(exponents, start, size, most_loss, most_win) as martingale,
            raw.lattice_fits(size, most_loss, raw.longest_near_win(steps, size)) as fits_lattice,
            case
                when known_ruin is not null then 'known'
                when martingale[1] >= 1 - 1e-13 then 'martingale'
                when target > 10000
                    then error('ruin_before: for this bet the goal is past the limit of 10,000 stakes; use oddsdb ruin')
                when most_loss = 1 and size <= 10000 then 'skip_free'
                when is_win_or_lose and (raw.ends_in_time(size, most_loss, most_win) or not fits_lattice)
                    then 'by_rounds'
                when fits_lattice then 'lattice'
                when coarse_walk is not null then 'coarse_lattice'
                else 'martingale'
            end as plan
        from with_exponents
    ),

    -- Two sides with the same walk are solved once.
    distinct_plans as (
        select distinct
            * exclude (walk, coarse_walk),
            case plan when 'lattice' then walk when 'coarse_lattice' then coarse_walk end as lattice
        from plans
    ),

    prepared as (
        select
            *,
            greatest(-lattice.steps[1].jump, 1) as down,
            raw.longest_near_win(lattice.steps, lattice.size) as up,
            case when lattice is not null then raw.first_exits(lattice.steps, down, up, lattice.size) end as exits,
            case
                when plan = 'by_rounds' then raw.last_play(loss_chance, win_chance, most_loss, most_win, start, size)
            end as play
        from distinct_plans
    ),

    solved as (
        select
            *,
            case
                when plan = 'skip_free' then raw.skip_free_ruin(steps, loss_chance, start, size)
                when lattice is not null then raw.lattice_ruin(exits, down, lattice.start, lattice.size)
            end as ruin,
            case
                when plan = 'by_rounds' then raw.play_bounds(play, exponents, size, most_loss, most_win)
                else martingale
            end as bounds
        from prepared
    ),

    -- The better bet gives the lower bound, and the worse bet the upper. least and greatest pass over NULL.
    tightest as (
        select
            min(coalesce(known_ruin, greatest(ruin, bounds[1], stored_lower, only_losses))) as lowest,
            max(coalesce(known_ruin, least(ruin, bounds[2], stored_upper))) as highest,
            any_value(bet_method) as bet_method,
            any_value(worst < -1) as may_be_short_of_a_raise,
            any_value(worst < 0 and best > 0) as is_in_doubt,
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
