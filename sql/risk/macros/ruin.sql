-- The chance that a walk with exponent theta ends exactly `down` below its start, not exactly `up` above.
create macro raw.exit_below(theta, down, up) as (
    case
        when theta = 0 then up / (up + down)
        else exp(least(theta, 0) * down) * raw.decay(abs(theta) * up) / raw.decay(abs(theta) * (up + down))
    end
);

-- The chance of ruin before the goal when each round wins one unit with probability p, and otherwise loses one.
-- Example: select gamblers_ruin(18 / 38, 20, 40)
-- Gives: 0.8916020104
create macro gamblers_ruin(p, bankroll, goal) as (
    case
        when p + bankroll + goal is null then null
        when not (p between 0 and 1 and bankroll >= 1 and goal > bankroll and isfinite(goal::double))
            then error('gamblers_ruin: p must be from 0 to 1, the bankroll 1 or more, and the goal above it')
        when p in (0, 1) then 1 - p::double
        else raw.uncertain(raw.significant(
            raw.exit_below(
                case when p < 0.9 then raw.log1p((1 - 2 * p::double) / p) else ln((1 - p)::double / p) end,
                floor(bankroll::double),
                ceil(goal - bankroll)::double
            )
        ))
    end
);
