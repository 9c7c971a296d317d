-- The chance that an event of probability p happens at least once in n independent tries.
-- It keeps full precision however small p is.
-- Example: select at_least_once(0.0099, 100)
-- Gives: 0.630252
create macro at_least_once(p, n) as (
    case
        when p + n is null then null
        when not (p between 0 and 1 and n >= 0 and n = floor(n) and isfinite(n::double))
            then error('at_least_once: p must be from 0 to 1, and n a whole number from 0')
        when p in (0, 1) or n = 0 then p::double * least(n, 1)
        else raw.uncertain(raw.tidy(raw.decay(-n::double * raw.log1p(-p::double))))
    end
);

-- The fewest independent tries in which an event of probability p happens at least once with the given
-- confidence. NULL if no number of tries is enough.
-- Example: select tries_needed(0.0099, 0.95)
-- Gives: 302
create macro tries_needed(p, confidence) as (
    case
        when p + confidence is null then null
        when not (p between 0 and 1 and confidence between 0 and 1)
            then error('tries_needed: p and confidence must be from 0 to 1')
        when confidence = 0 then 0
        when p = 1 then 1
        when p > 0 and confidence < 1
            then try_cast(ceil(raw.log1p(-confidence::double) / raw.log1p(-p::double) * (1 - 1e-13)) as bigint)
    end
);
