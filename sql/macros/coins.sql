-- The linter cannot parse DuckDB's lambdas of two parameters.
-- noqa: disable=PRS

-- A whole number of any length, given as text, modulo a divisor below 1e37. It keeps the number's sign.
-- One that outgrows a BIGINT is divided a digit at a time, as on paper.
create macro raw.text_modulo(whole, divisor) as (
    case
        when length(whole) <= 18 then whole::bigint % divisor
        else (case when starts_with(whole, '-') then -1 else 1 end) * list_reduce(
            split(ltrim(whole, '-'), '')::hugeint[],
            lambda carried, digit: (carried * 10 + digit) % divisor
        )
    end
);

-- Whether the rounding of a stake of so many coins can be decided in integers.
create macro raw.fits_integers(coins, denominator) as (
    coalesce(denominator::double * least(coins, denominator)::double < 1e37, false)
);

-- What rounding takes from coins × numerator / denominator, in coins. It is negative where the amount goes up.
-- All but the last division is in integers. `half` is 0 to round down, and denominator // 2 for the nearest.
-- Adding the denominator keeps the remainder of a loss from being negative.
create macro raw.rounded_off(coins, numerator, denominator, half) as (
    ((raw.text_modulo(numerator, denominator) + denominator) * (coins % denominator) + half) % denominator - half
)::double / denominator::double;

-- The same, or NULL if nothing is rounded or the denominator is too long for integers.
create macro raw.rounding_excess(coins, numerator, denominator, is_nearest) as (
    case
        when coins is not null and raw.fits_integers(coins, denominator)
            then raw.rounded_off(coins, numerator, denominator, case when is_nearest then denominator // 2 else 0 end)
    end
);

-- A net result in stakes, once it is paid in whole coins.
-- Less its excess an amount is whole, so round() removes only the noise of doubles.
create macro raw.in_whole_coins(net, coins, excess, is_nearest) as (
    coalesce(
        round(net * coins::double - excess), floor(net * coins::double + case when is_nearest then 0.5 else 0 end)
    ) / coins::double
);

-- An amount below 1e14 in a currency's smallest coins, or NULL if it is no whole number of them.
-- It goes through its digits, since the double 1.13 times 100 is not 113.
create macro raw.coins_in(amount, decimals) as (
    case
        when length(rtrim(split_part(try_cast(amount as decimal(38, 24))::varchar, '.', 2), '0')) <= decimals
            then replace(left(try_cast(amount as decimal(38, 24))::varchar, decimals - 24), '.', '')::hugeint
    end
);
