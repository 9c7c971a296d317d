-- The standard normal's mass above z >= 0: the incomplete gamma series near the centre, and further out
-- Craig's integral by the midpoint rule, which keeps the digits of a tiny tail.
create macro raw.normal_tail(z) as (
    case
        when z < 1e-100 then 0.5
        when z < 2
            then 0.5 - exp(-z * z / 2) / 2 * list_sum(
                list_transform(range(40), lambda nth_term: pow(z * z / 2, nth_term + 0.5) / gamma(nth_term + 1.5))
            )
        else list_avg(
            list_transform(range(200), lambda nth_term: exp(-pow(z / sin((nth_term + 0.5) * pi() / 400), 2) / 2))
        ) / 2
    end
);

-- The mean result after a number of hands, or an error in the name of the calling macro.
create macro raw.mean_result(win_rate, hands, macro_name) as (
    case
        when win_rate::double + hands is null then null
        when not (hands >= 0 and isfinite(win_rate::double * hands))
            then error(macro_name || ': win_rate must be finite, and hands 0 or more')
        else raw.tidy(win_rate::double * hands / 100)
    end
);

-- The margin of that result, or an error in the name of the calling macro.
create macro raw.result_margin(std_dev, hands, z, macro_name) as (
    case
        when std_dev::double + hands + z is null then null
        when not (std_dev >= 0 and hands >= 0 and z >= 0 and isfinite(std_dev::double * hands * z))
            then error(macro_name || ': std_dev, hands and z must be 0 or more')
        else raw.tidy(z * std_dev::double * sqrt(abs(hands::double) / 100))
    end
);

-- The margin of a measured win rate, or an error in the name of the calling macro.
create macro raw.rate_margin(std_dev, hands, z, macro_name) as (
    case
        when std_dev::double + hands + z is null then null
        when not (std_dev >= 0 and hands >= 0 and z >= 0 and isfinite(std_dev::double * hands * z))
            then error(macro_name || ': std_dev, hands and z must be 0 or more')
        when hands > 0 then raw.tidy(z * std_dev::double / sqrt(abs(hands::double) / 100))
    end
);

-- The mean result after a number of hands, for a win rate per 100 hands.
-- Example: select poker_expected_result(5, 10000)
-- Gives: 500
create macro poker_expected_result(win_rate, hands) as (
    raw.mean_result(win_rate, hands, 'poker_expected_result')
);

-- How far the result after a number of hands may lie either side of its mean; std_dev is per 100 hands.
-- It is approximate (the normal approximation). The default z covers 95%.
-- Example: select poker_result_margin(100, 10000)
-- Gives: 1960
create macro poker_result_margin(std_dev, hands, z := 1.96) as (
    raw.result_margin(std_dev, hands, z, 'poker_result_margin')
);

-- How far a win rate measured over a number of hands may lie either side of the true one, all per 100 hands.
-- It is approximate (the normal approximation). The default z covers 95%. NULL without hands.
-- Example: select poker_win_rate_margin(100, 10000)
-- Gives: 19.6
create macro poker_win_rate_margin(std_dev, hands, z := 1.96) as (
    raw.rate_margin(std_dev, hands, z, 'poker_win_rate_margin')
);

-- The chance of being behind after a number of hands; win_rate and std_dev are per 100 hands.
-- It is approximate (the normal approximation).
-- Example: select poker_behind_probability(5, 100, 10000)
-- Gives: 0.308538
create macro poker_behind_probability(win_rate, std_dev, hands) as (
    case
        when win_rate::double + std_dev + hands is null then null
        when not (std_dev > 0 and hands > 0 and isfinite(win_rate::double + std_dev + hands))
            then error('poker_behind_probability: win_rate must be finite, and std_dev and hands above 0')
        else raw.uncertain(printf(
            '%.11e',
            abs((win_rate < 0)::integer - raw.normal_tail(abs(win_rate::double) * sqrt(abs(hands) / 100) / std_dev))
        )::double)
    end
);

-- One row with the intervals of the result and of the measured win rate after a number of hands: expected_result,
-- result_lower, result_upper, win_rate_lower, win_rate_upper and method. win_rate and std_dev are per 100 hands.
-- They are approximate (the normal approximation). The default z covers 95%.
-- Example: select result_lower from poker_intervals(5, 100, 10000)
-- Gives: -1460
create macro poker_intervals(win_rate, std_dev, hands, z := 1.96) as table
    with margins as (
        select
            win_rate::double as mean_rate,
            raw.mean_result(win_rate, hands, 'poker_intervals') as expected_result,
            raw.result_margin(std_dev, hands, z, 'poker_intervals') as result_margin,
            raw.rate_margin(std_dev, hands, z, 'poker_intervals') as rate_margin
    )

    select
        expected_result,
        raw.net_of(expected_result, result_margin) as result_lower,
        raw.net_of(expected_result, -result_margin) as result_upper,
        raw.net_of(mean_rate, rate_margin) as win_rate_lower,
        raw.net_of(mean_rate, -rate_margin) as win_rate_upper,
        'approximate' as method
    from margins;
