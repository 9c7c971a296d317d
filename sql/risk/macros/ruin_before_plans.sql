-- The linter cannot parse DuckDB's lambdas of two parameters.
-- noqa: disable=PRS

-- How ruin_before answers a question: the walk, and the cheapest way to solve it. There is one row if the payouts
-- lie on the grid that is used, and otherwise one for a better bet and one for a worse.
create macro raw.ruin_plans(bet_id, bankroll, goal, fingerprint) as table
    -- A win that reaches the goal from anywhere need not lie on the grid. The finest grid keeps positions below 1e13.
    with question as (
        select
            *,
            list_filter(outcomes, lambda o: o.net < target - 1 + 1e-6) as near,
            pow(10, 13 - ceil(log10(least(greatest(target, 1), 1e9))))::bigint as finest
        from raw.ruin_question(bet_id, bankroll, goal, fingerprint)
    ),

    grids as (
        select
            *,
            list_reduce(
                [1::hugeint] || list_transform(near, lambda o: coalesce(o.denominator, finest)::hugeint),
                lambda a, b: least(lcm(a, b), finest)
            )::bigint as fine_grid,
            -- The finest grid on which both sides fit the limit of raw.lattice_fits.
            list_max(list_filter(
                [1, 2, 4, 5, 10, 20, 25, 50, 100, 200, 500, 1000],
                lambda g: raw.lattice_fits(2 * target * g, g * least(-worst, target), g * greatest(near[-1].net, 0))
            )) as coarse_grid
        from question
    ),

    sides as (
        select
            *,
            raw.walk_on_grid(grids.outcomes, grids.funds, grids.target, grids.fine_grid, roundings.side) as walk
        from grids
        cross join (values (1), (-1)) as roundings (side)
    ),

    shapes as (
        select
            *,
            walk.start,
            walk.size,
            walk.steps,
            -walk.steps[1].jump as most_loss,
            -list_filter(walk.steps, lambda s: s.jump < 0)[-1].jump as least_loss,
            list_filter(walk.steps, lambda s: s.jump > 0)[1].jump as least_win,
            walk.steps[-1].jump as most_win,
            greatest(list_filter(walk.steps, lambda s: s.jump < walk.size)[-1].jump, 1) as most_near_win
        from sides
    ),

    chances as (
        select
            *,
            raw.chance_of_jumps(steps, -size, -1) as q,
            raw.chance_of_jumps(steps, 1, size) as p,
            raw.drift_of(steps) as drift,
            start // least_loss + 1 as losses_to_ruin,
            exp(losses_to_ruin * case when p < 0.5 then raw.log1p(-p) when q > 0 then ln(q) end) as straight_loss,
            least_loss = most_loss and least_win = most_win as is_win_or_lose,
            raw.lattice_fits(size, most_loss, most_near_win) as fits_lattice,
            raw.affordable_rounds(size, most_loss, most_win) as rounds
        from shapes
    ),

    -- The closed forms are those of the model ruin_bounds.
    known as (
        select
            *,
            case
                when stored_lower = stored_upper then stored_lower
                when best <= 0 and worst < 0 then 1
                when least_loss is null then 0
                when least_win is null then 1
                when least_loss = most_loss and start % most_loss + least_win >= size then straight_loss
                when is_win_or_lose and most_win = most_loss
                    then raw.exit_below(abs(sign(drift)) * ln(q / p), losses_to_ruin, ceil((size - start) / most_win))
            end as known_ruin
        from chances
    ),

    plans as (
        select
            *,
            case
                when known_ruin is not null then 'known'
                when target > 10000
                    then error('ruin_before: for this bet the goal is past the limit of 10,000 stakes; use oddsdb ruin')
                when most_loss = 1 and size <= 10000 then 'skip_free'
                -- Nearly all walks end within 6 size² / variance rounds.
                when is_win_or_lose and 6 * pow(size + most_win, 2) / most_win / most_loss < rounds then 'by_rounds'
                when is_win_or_lose and not fits_lattice then 'by_rounds'
                when fits_lattice or coarse_grid is not null then 'lattice'
                else 'martingale'
            end as plan,
            case
                when fits_lattice then walk
                when coarse_grid is not null then raw.walk_on_grid(outcomes, funds, target, coarse_grid, side)
            end as lattice
        from known
    )

    select distinct
        plan,
        bet_method,
        worst < -1 as may_be_short_of_a_raise,
        worst < 0 and best > 0 as is_in_doubt,
        known_ruin,
        case when plan != 'known' then greatest(stored_lower, straight_loss) end as known_lower,
        stored_upper as known_upper,
        steps,
        start,
        size,
        q,
        p,
        drift,
        most_loss,
        most_win,
        rounds,
        case when plan = 'lattice' then lattice end as lattice
    from plans;
