-- Rounds to 13 significant digits, which hides the noise of doubles and keeps tiny values.
-- round() scales by a power of ten, which is exact only up to 1e22, so extremes go through text.
create macro raw.significant(x) as (
    case
        when x = 0 then 0::double
        when abs(x) between 1e-9 and 1e12 then round(x::double, 12 - floor(log10(abs(x)))::integer)
        else printf('%.12e', x::double)::double
    end
);

-- A computed chance of something that may or may not happen, moved off 0 or 1 if rounding put it there.
-- The two limits are those of core/chances.py. The caller must rule out NULL, which least and greatest pass over.
create macro raw.uncertain(chance) as least(greatest(chance, 1e-300), 0.999999999999999::double);

-- A chance as it is published: to 13 digits, and neither 0 nor 1 if the event is in doubt.
-- A value that is no chance at all stays as it is, for the checks to find.
create macro raw.chance(x, is_in_doubt) as (
    case
        when is_in_doubt and x between 0 and 1 + 1e-9 then raw.uncertain(raw.significant(x))
        else raw.significant(x)
    end
);

-- Rounds a difference of terms near 1 to 13 decimals. Adding zero turns -0 into 0.
create macro raw.settled(x) as round(x::double, 13) + 0;

-- 1 + net_units without the noise of the addition: 15 significant digits, and at most 14 decimals.
create macro raw.with_stake(net_units) as (
    case
        when abs(net_units) < 1e15
            then round(1 + net_units, 14 - floor(log10(greatest(abs(1 + net_units), 1)))::integer) + 0
        else 1 + net_units
    end
);

-- The variance from two moments. What is left of a certain result after the subtraction is noise.
create macro raw.variance_of(mean, mean_square) as (
    case when mean_square - mean * mean > 1e-14 * mean_square then mean_square - mean * mean else 0 end
);

-- 1 - exp(-y) for y >= 0, to full precision however small y is.
create macro raw.decay(y) as 2 * tanh(y / 2) / (1 + tanh(y / 2));

-- The text of a fraction of whole numbers, in lowest terms.
create macro raw.fraction_text(top, bottom) as concat(
    top::hugeint // gcd(top::hugeint, bottom::hugeint),
    '/' || nullif(bottom::hugeint // gcd(top::hugeint, bottom::hugeint), 1)
);

-- ln(1 + x) for x > -1, to full precision however small x is.
create macro raw.log1p(x) as case when abs(x) < 0.5 then 2 * atanh(x / (2 + x)) else ln(1 + x) end;

-- Rounds a macro's result to 15 significant digits: all that a double holds, less its noise.
create macro raw.tidy(x) as printf('%.14e', x::double)::double + 0;
