-- The linter cannot parse DuckDB's lambdas of two parameters.
-- noqa: disable=PRS

-- The macros below find the root theta > 0 of E[exp(theta * x)] = 1 for steps {p, x} that drift down.

-- The sums over wins and over losses of p * |exp(t * x) - 1|, which are equal at the root, and their slopes.
create macro raw.exponent_terms(steps, t) as list_reduce(
    list_transform(
        steps,
        lambda s: case
            when s.x > 0 then [s.p * exp(t * s.x) * raw.decay(t * s.x), s.p * s.x * exp(t * s.x), 0, 0]
            else [0, 0, s.p * raw.decay(-t * s.x), -s.p * s.x * exp(t * s.x)]
        end
    ),
    lambda a, b: [a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4]]
);

-- Twelve Newton steps on the logarithm of the ratio of those sums. It is nearly straight, even for a
-- jackpot, and has no root at zero. The steps stay under `cap`, which the root cannot exceed.
create macro raw.exponent_root(steps, guess, cap) as list_reduce(
    list_resize([least(guess, cap)], 13),
    lambda t, unused: list_transform(
        [raw.exponent_terms(steps, t)],
        lambda f: least(cap, greatest(t / 10, t - ln(f[1] / f[3]) / nullif(f[2] / f[1] - f[4] / f[3], 0)))
    )[1]
);

-- Two values around the root. Each is checked by the sign on its side, and gives way to the trivial bound
-- (0 or `cap`) if Newton has not converged. That keeps the ruin bounds guaranteed.
create macro raw.exponent_bracket(steps, root, cap) as list_transform(
    [greatest(root * (1 - 1e-10) - cap * 1e-12, root / 2), least(root * (1 + 1e-10) + cap * 1e-12, cap)],
    lambda t, side: case
        when (2 * side - 3) * list_dot_product(raw.exponent_terms(steps, t), [1, 0, -1, 0]) > 0 then t
        else (side - 1) * cap
    end
);

-- The stake, as a share of the bank, that maximises the bank's expected log wealth. Bisection on the slope.
create macro raw.bank_kelly(steps, most_win) as list_avg(
    list_reduce(
        list_resize([[0, 1 / most_win]], 80),
        lambda ends, unused: case
            when list_sum(list_transform(steps, lambda s: s.p * s.x / greatest(1 - list_avg(ends) * s.x, 1e-300))) < 0
                then [list_avg(ends), ends[2]]
            else [ends[1], list_avg(ends)]
        end
    )
);
