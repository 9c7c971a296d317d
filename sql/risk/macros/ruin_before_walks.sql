-- The linter cannot parse DuckDB's lambdas of two parameters.
-- noqa: disable=PRS

-- A payout in positions, of which `grid` make a stake. One that lies between two goes up if `side` is 1, and down if it
-- is -1. The margin covers the error of a double. No jump need be longer than the walk.
create macro raw.jump_on_grid(net, denominator, grid, side, size) as greatest(-size, least(size, case
    when grid % denominator = 0 then round(net * grid)
    else side * ceil(side * net * grid + 1e-15 * abs(net * grid))
end))::bigint;

-- A push only delays a walk. These are the other steps, sorted, with their chances in a round that moves.
create macro raw.without_pushes(steps) as list_transform(
    [list_sort(list_filter(steps, lambda step: step.jump != 0))],
    lambda moves: list_transform(
        [list_sum(list_transform(moves, lambda m: m.p))],
        lambda moving: list_transform(moves, lambda m: { 'jump': m.jump, 'p': m.p / moving })
    )[1]
)[1];

-- A bet as a walk on the positions 0 to size - 1. Below them lies ruin, and above them the goal. Its steps are
-- {jump, p}. In every sequence of rounds, the bet lies between the walks of the two sides.
-- The margins keep a bankroll such as 1.1 from landing just off its position.
create macro raw.walk_on_grid(outcomes, bankroll, goal, grid, side) as list_transform(
    [[
        floor(bankroll * grid * (1 + 1e-15))::bigint - grid,
        greatest(ceil((goal * (1 - 1e-15) - bankroll) * grid)::bigint, 1)
    ]],
    lambda room: {
        'start': room[1],
        'size': room[1] + room[2],
        'steps': raw.without_pushes(list_transform(
            outcomes,
            lambda o: { 'jump': raw.jump_on_grid(o.net, o.denominator, grid, side, room[1] + room[2]), 'p': o.p }
        ))
    }
)[1];

-- The chance of a jump in a range, both ends included.
create macro raw.chance_of_jumps(steps, least_jump, most_jump) as list_sum(
    list_transform(steps, lambda s: case when s.jump between least_jump and most_jump then s.p else 0 end)
);

-- The mean jump. What is left of it in a fair walk is noise.
create macro raw.drift_of(steps) as list_transform(
    [list_transform(steps, lambda s: s.p * s.jump)],
    lambda terms: case when abs(list_sum(terms)) > 1e-14 * list_max(terms) then list_sum(terms) else 0 end
)[1];

-- The longest win that does not reach the goal from everywhere.
create macro raw.longest_near_win(steps, size) as greatest(list_filter(steps, lambda s: s.jump < size)[-1].jump, 1);

-- The question of raw.ruin_question as a `walk` on the grid of its payouts, with the lengths and chances of its jumps.
-- There is a row for each side, and their walks differ only if no grid holds the payouts. `coarse_walk` is on the
-- finest grid on which raw.lattice_ruin can afford both sides, if there is one.
create macro raw.ruin_walks(bet_id, bankroll, goal, fingerprint) as table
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
            )::bigint as grid,
            list_max(list_filter(
                [1, 2, 4, 5, 10, 20, 25, 50, 100, 200, 500, 1000],
                lambda g: raw.lattice_fits(2 * target * g, g * least(-worst, target), g * greatest(near[-1].net, 0))
            )) as coarse_grid
        from question
    ),

    sides as (
        select
            *,
            unnest([1, -1]) as side
        from grids
    ),

    walks as (
        select
            * exclude (outcomes, near, side),
            raw.walk_on_grid(outcomes, funds, target, grid, side) as walk,
            case when coarse_grid is not null then raw.walk_on_grid(outcomes, funds, target, coarse_grid, side) end
                as coarse_walk
        from sides
    )

    select
        *,  -- noqa: AM04
        walk.start,
        walk.size,
        walk.steps,
        -walk.steps[1].jump as most_loss,
        -list_filter(walk.steps, lambda s: s.jump < 0)[-1].jump as least_loss,
        list_filter(walk.steps, lambda s: s.jump > 0)[1].jump as least_win,
        walk.steps[-1].jump as most_win,
        raw.chance_of_jumps(walk.steps, -walk.size, -1) as loss_chance,
        raw.chance_of_jumps(walk.steps, 1, walk.size) as win_chance,
        raw.drift_of(walk.steps) as drift
    from walks;
