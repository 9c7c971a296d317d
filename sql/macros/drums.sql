-- The linter cannot parse DuckDB's lambdas of two parameters.
-- noqa: disable=PRS

-- Whether x is a whole number from 0.
create macro raw.is_count(x) as x >= 0 and x = floor(x) and isfinite(x::double);

-- C(n, k) as a double, for n up to 1000; 0 if k is outside 0 to n.
create macro raw.rough_ways(n, k) as (
    case
        when k not between 0 and n then 0
        else list_product(
            list_transform(
                range(greatest(least(k, n - k), 0) + 1),
                lambda nth_ball: case when nth_ball = 0 then 1 else (n - nth_ball + 1) / nth_ball end
            )
        )
    end
);

-- C(n, k) exactly, for n up to 1000 and a result below 1e35; 0 if k is outside 0 to n.
create macro raw.ways(n, k) as (
    case
        when k not between 0 and n then 0
        else list_reduce(
            list_transform(range(greatest(least(k, n - k), 0) + 1), lambda nth_ball: greatest(nth_ball, 1)::hugeint),
            lambda ways_so_far, nth_ball: ways_so_far * (n::hugeint - nth_ball + 1) // nth_ball
        )
    end
);
