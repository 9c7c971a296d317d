-- Stake × target in the currency's decimals, or an error in the name of the calling macro. It is worked out in
-- integers, from the stake to eight decimals (or twelve, for a finer currency) and the target in hundredths.
create macro raw.limbo_rounded(stake, target, decimals, rounding, macro_name) as (
    case
        when not (stake > 0 and stake <= 1e12)
            then error(macro_name || ': the stake must be above 0, and at most 1e12')
        when not (target between 1.01 and 10000 and abs(target::double * 100 - round(target::double * 100)) < 1e-6)
            then error(macro_name || ': the target must be in whole hundredths from 1.01 to 10000')
        when not (decimals between 0 and 12 and decimals = floor(decimals))
            then error(macro_name || ': decimals must be a whole number from 0 to 12, or NULL for no rounding')
        when lower(rounding) not in ('down', 'floor', 'nearest')
            then error(macro_name || ': rounding must be ''down'' or ''nearest''')
        when decimals is null then raw.tidy(stake::double * target)
        else (
            (
                raw.coins_in(
                    case when decimals > 8 then stake::varchar::decimal(28, 12) else stake::varchar::decimal(24, 8) end,
                    12
                ) * round(target::double * 100)::hugeint
                + case when lower(rounding) = 'nearest' then (5 * pow(10, 13 - decimals))::hugeint else 0 end
            ) // pow(10, 14 - decimals)::hugeint
        )::double / pow(10, decimals)
    end
);

-- What a win pays once it is rounded and capped, or an error in the name of the calling macro.
create macro raw.limbo_paid(stake, target, decimals, rounding, profit, payout, multiplier, macro_name) as (
    case
        when stake + target is null then null
        when profit < 0 or payout < stake or multiplier < 1
            then error(macro_name || ': a cap pays less than the stake; lower the stake, or raise the cap')
        else least(
            raw.limbo_rounded(stake, target, decimals, rounding, macro_name),
            raw.tidy(stake::double + raw.cap_number(profit, macro_name)),
            raw.cap_number(payout, macro_name),
            raw.tidy(stake::double * raw.cap_number(multiplier, macro_name))
        )
    end
);

-- What a winning limbo bet pays, stake included: stake × target, rounded in integers and then capped. The terms are
-- those of bet_at_stake: each defaults to the one under [house] that the database was built with, and NULL switches
-- it off. Cashback is no part of a payout. The stake may have up to eight decimals, or as many as the currency.
-- Example: select limbo_payout(0.37, 1.23)
-- Gives: 0.45
create macro limbo_payout(
    stake, target, decimals := 2, rounding := 'down', max_profit := null, max_payout := null, max_multiplier := null
) as raw.limbo_paid(stake, target, decimals, rounding, max_profit, max_payout, max_multiplier, 'limbo_payout');

-- The true edge of a limbo bet at a given stake, when a win pays what limbo_payout gives under the same terms,
-- and cashback returns its share of the stake.
-- Example: select limbo_house_edge(1, 10000, max_profit := 1000)
-- Gives: 0.900901
create macro limbo_house_edge(
    stake, target, max_profit := null, rtp := 0.99,
    decimals := 2, rounding := 'down', max_payout := null, max_multiplier := null, cashback := null
) as (
    case
        when stake + target + rtp is null then null
        when not (rtp > 0 and rtp <= 1) then error('limbo_house_edge: rtp must be above 0 and at most 1')
        else raw.settled(
            1 - rtp::double / target * raw.limbo_paid(
                stake, target, decimals, rounding, max_profit, max_payout, max_multiplier, 'limbo_house_edge'
            ) / stake - raw.cashback_share(cashback, 'limbo_house_edge')
        )
    end
);
