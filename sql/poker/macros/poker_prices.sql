-- Gain less cost, rounded to 14 digits of the larger, so that breaking even gives exactly 0.
create macro raw.net_of(gain, cost) as (
    round(gain::double - cost, 13 - floor(log10(greatest(abs(gain), abs(cost), 1e-9)))::integer) + 0
);

-- Whether these can be two amounts of chips: neither negative nor infinite.
create macro raw.are_chips(one, other) as (one >= 0 and other >= 0 and isfinite(one::double + other));

-- The equity at which a call breaks even. The pot includes the bet being faced, but not the call.
-- Example: select required_equity(10, 30)
-- Gives: 0.25
create macro required_equity(call, pot_with_bet) as (
    case
        when call::double + pot_with_bet is null then null
        when not (raw.are_chips(call, pot_with_bet) and pot_with_bet > 0)
            then error('required_equity: call must be 0 or more, and pot_with_bet above 0')
        else raw.tidy(call / (pot_with_bet::double + call))
    end
);

-- What a call gains over folding, if no more is bet. The pot includes the bet being faced, but not the call.
-- Example: select call_ev(0.35, 10, 30)
-- Gives: 4
create macro call_ev(equity, call, pot_with_bet) as (
    case
        when equity::double + call + pot_with_bet is null then null
        when not (equity between 0 and 1 and raw.are_chips(call, pot_with_bet))
            then error('call_ev: equity must be from 0 to 1, and call and pot_with_bet 0 or more')
        else raw.net_of(equity * (pot_with_bet::double + call), call::double)
    end
);

-- What a hand must win later, each time it hits, for a call to break even. The pot includes the bet being faced.
-- Negative if the pot alone is more than enough, and NULL without equity.
-- Example: select implied_odds_needed(0.2, 10, 30)
-- Gives: 10
create macro implied_odds_needed(equity, call, pot_with_bet) as (
    case
        when equity::double + call + pot_with_bet is null then null
        when not (equity between 0 and 1 and raw.are_chips(call, pot_with_bet))
            then error('implied_odds_needed: equity must be from 0 to 1, and call and pot_with_bet 0 or more')
        when equity > 0 then raw.net_of(call::double / equity, pot_with_bet::double + call)
    end
);

-- The turn bet at which a draw's call breaks even, with 46 cards unseen. The pot is that before the bet.
-- NULL from 23 outs, where no bet is enough.
-- Example: select protection_bet(20, 9)
-- Gives: 6.428571
create macro protection_bet(pot, outs) as (
    case
        when pot::double + outs is null then null
        when not (raw.are_chips(pot, outs) and outs <= 46)
            then error('protection_bet: pot must be 0 or more, and outs from 0 to 46')
        when outs < 23 then raw.tidy(pot::double * outs / (46 - 2 * outs::double))
    end
);

-- What a pocket pair must win after the flop, each time it flops a set or quads, to pay for a call before it.
-- It takes every such hand to win and every other to fold. others_in_pot is what the other players have put in,
-- the bet being faced included. Negative if that alone is more than enough.
-- Example: select set_mining_needed(3, 4.5)
-- Gives: 18.020833
create macro set_mining_needed(call, others_in_pot) as (
    case
        when call::double + others_in_pot is null then null
        when not raw.are_chips(call, others_in_pot)
            then error('set_mining_needed: call and others_in_pot must be 0 or more')
        else raw.net_of(
            call::double * raw.ways(48, 3) / (raw.ways(50, 3) - raw.ways(48, 3)), others_in_pot::double
        )
    end
);

-- What going all-in from the small blind gains over folding, heads-up, in big blinds. The blinds are 0.5 and 1,
-- both players have stack_bb before posting, and equity is that when called.
-- Example: select jam_ev(10, 0.6, 0.4)
-- Gives: 0.3
create macro jam_ev(stack_bb, fold_probability, equity) as (
    case
        when stack_bb::double + fold_probability + equity is null then null
        when
            not (stack_bb >= 1 and isfinite(stack_bb::double))
            or not (fold_probability between 0 and 1 and equity between 0 and 1)
            then error('jam_ev: stack_bb must be 1 or more, and fold_probability and equity from 0 to 1')
        else raw.net_of(
            fold_probability::double * 1.5 + (1 - fold_probability::double) * equity * 2 * stack_bb,
            (1 - fold_probability::double) * (stack_bb::double - 0.5)
        )
    end
);

-- The equity needed to call an all-in in a tournament. loss and gain are how far the caller's prize equity
-- falls by losing and rises by winning, each against folding. NULL if neither changes it.
-- Example: select icm_required_equity(30, 20)
-- Gives: 0.6
create macro icm_required_equity(loss, gain) as (
    case
        when loss::double + gain is null then null
        when not raw.are_chips(loss, gain) then error('icm_required_equity: loss and gain must be 0 or more')
        else raw.tidy(loss / nullif(loss::double + gain, 0))
    end
);
