-- The sum over j >= 1 of (-1)^j C(n - j * length, j) c^j. Term j is below (n * c)^j / j!, so six terms
-- suffice for a rare streak, and fifty while n * c is about 8 or less.
create macro raw.streak_series(c, length, n) as list_sum(
    list_transform(
        range(1, 1 + least(50, 6 + 16 * sqrt(greatest(n * c, 0)), greatest(n / (length + 1), 1))::bigint),
        lambda j: list_product(list_transform(range(j), lambda i: -greatest(n - j * length - i, 0) * c / (i + 1)))
    )
);

-- Uspensky's closed form for a streak within n tries.
create macro raw.streak_within(p, length, n) as (
    pow(p, length) * (1 + raw.streak_series((1 - p) * pow(p, length), length, n - length))
    - raw.streak_series((1 - p) * pow(p, length), length, n)
);

-- Beyond eight expected streaks that series cancels badly. By then the chance of no streak falls
-- geometrically, so it is carried on from its values at four and at eight.
create macro raw.streak_extended(p, length, n, half) as list_transform(
    [list_transform([half, 2 * half], lambda tries: greatest(1 - raw.streak_within(p, length, tries), 1e-300))],
    lambda none: 1 - none[2] * pow(least(none[2] / none[1], 1), n / half - 2)
)[1];

-- The chance that an event of probability p, such as a loss, happens `length` times in a row somewhere
-- within a number of rounds. Good to 1e-10 for any number of rounds. A million rows take from 20 seconds
-- of one core, where the streak is rare, to 5 minutes, where it is nearly certain: filter large tables first.
-- Example: select streak_probability(0.505, 10, 100)
-- Gives: 0.0481982176
create macro streak_probability(p, length, rounds) as (
    case
        when p + length + rounds is null then null
        when
            not (p between 0 and 1 and length >= 1 and rounds between 0 and 1e18)
            or length != floor(length) or rounds != floor(rounds)
            then error('streak_probability: p must be from 0 to 1, length a whole number from 1, and rounds one from 0')
        when rounds < length then 0
        when p in (0, 1) then p::double
        else raw.uncertain(printf(
            '%.10e',
            case
                when rounds * (1 - p::double) * pow(p, length) <= 8
                    then least(raw.streak_within(p::double, length::double, rounds::double), 1)
                else raw.streak_extended(
                    p::double, length::double, rounds::double, floor(4 / ((1 - p::double) * pow(p, length)))
                )
            end
        )::double)
    end
);
