-- The linter cannot parse DuckDB's lambdas of two parameters.
-- noqa: disable=PRS

-- The martingale bounds of the model ruin_bounds, for a walk from raw.walk_on_grid.

-- Two values around the exponent theta, for steps {p, x} that drift down. The guess and the cap are bet_walks's.
create macro raw.falling_exponents(falling, edge) as list_transform(
    [list_min(list_transform(falling, lambda s: case when s.x > 0 then (1e-15 - ln(s.p)) / s.x end))],
    lambda most: list_transform(
        [raw.exponent_root(falling, 2 * edge / list_sum(list_transform(falling, lambda s: s.p * s.x * s.x)), most)],
        lambda found: raw.exponent_bracket(falling, found, most)
    )[1]
)[1];

-- The same for any drift. A walk that favours the player is mirrored.
create macro raw.walk_exponents(steps, drift) as (
    case
        when drift = 0 then [0, 0]
        else list_sort(list_transform(
            raw.falling_exponents(
                list_transform(steps, lambda step: { 'p': step.p, 'x': -sign(drift) * step.jump::double }), abs(drift)
            ),
            lambda exponent: -sign(drift) * exponent
        ))
    end
);

-- The lower and the upper bound on ruin from a position, where `down` and `up` are the longest jumps.
create macro raw.martingale_bounds(exponents, position, size, down, up) as [
    raw.exit_below(exponents[1], (position + down)::double, (size - position)::double),
    raw.exit_below(exponents[2], (position + 1)::double, (size - position - 1 + up)::double)
];
