-- A cap or its text as a number, or an error in the name of the calling macro. NULL is no cap.
create macro raw.cap_number(cap, macro_name) as (
    case
        when cap is null or isfinite(try_cast(cap as double)) then try_cast(cap as double)
        else error(macro_name || ': a cap must be a finite number, or NULL for none, not ' || cap)
    end
);

-- Cashback or its text as a share of the stake, or an error in the name of the calling macro. NULL is none.
create macro raw.cashback_share(cashback, macro_name) as (
    case
        when cashback is null then 0
        when
            try_cast(cashback as double) between 0 and 0.999999
            and abs(try_cast(cashback as double) - round(try_cast(cashback as double), 6)) < 1e-15
            then round(try_cast(cashback as double), 6)
        else error(
            macro_name || ': cashback must be a share from 0 to below 1 with up to six decimals, such as 0.01, not '
            || cashback
        )
    end
);

-- True, or an error in the name of the calling macro if the current database holds other bets than the caller's own.
-- The build replaces the placeholder in both. The caller brings its own, and DuckDB takes this macro, like every
-- table, from the current database.
create macro raw.is_at_home(fingerprint, macro_name) as (
    case
        when fingerprint = 'BETS_FINGERPRINT' then true
        else error(
            macro_name || ': a macro reads the current database, and ' || current_database()
            || ' holds other bets than the one that this macro is from; USE that one first'
        )
    end
);

-- Each outcome of a bet as a house pays it, for the macros that take terms. Errors are in the name of the `caller`,
-- which passes its `fingerprint` for raw.is_at_home. A NULL id or stake gives no row.
-- `paid_net` is the round's own result, and `credited_net` what it adds to a balance once cashback is counted.
create macro raw.paid_outcomes(
    caller, fingerprint, bet_id, stake, decimals, max_profit, rounding, max_payout, max_multiplier, cashback
) as table
    -- Only two steps name the arguments. They read no table, so they cannot mistake a caller's column for their own.
    -- The id is apart from the terms so that a join over many bets reads the terms once.
    with asked_bet as (
        select
            bet_id::varchar as asked_id,
            -- An unknown type makes DuckDB put off binding until the call. Without it, `create macro` fails
            -- because the views below also have a bet_id.
            typeof(bet_id) as defers_binding
    ),

    asked_terms as (
        select
            stake::varchar as asked_stake,
            decimals::varchar as asked_decimals,
            lower(coalesce(rounding::varchar, 'down')) as asked_rounding,
            max_profit::varchar as asked_profit,
            max_payout::varchar as asked_payout,
            max_multiplier::varchar as asked_multiplier,
            cashback::varchar as asked_cashback
    ),

    parsed as (
        select
            *,
            try_cast(asked_stake as double) as amount,
            try_cast(regexp_extract(asked_decimals, '^(\d|1[0-2])(\.0*)?$', 1) as integer) as places,
            least(
                amount + raw.cap_number(asked_profit, caller),
                raw.cap_number(asked_payout, caller),
                amount * raw.cap_number(asked_multiplier, caller)
            ) as cap,
            raw.coins_in(asked_stake, places) as coins,
            raw.cashback_share(asked_cashback, caller) as cashback_share
        from asked_terms
    ),

    terms as (
        select
            parsed.*,
            asked_bet.asked_id,
            bets.game,
            bets.bet_name,
            bets.method as listed_method,
            bets.bet_order,
            bets.is_paid_in_parts,
            bets.has_best_play
        from asked_bet
        cross join parsed
        left join {{ source('games', 'bets') }} as bets on asked_bet.asked_id = bets.bet_id
    ),

    -- The refusals are in a filter, so that they hold whichever columns the caller selects.
    checked as (
        from terms
        where case
            when not raw.is_at_home(fingerprint, caller) then false
            when asked_id is null or asked_stake is null then false
            when game is null
                then error(caller || ': no bet has the id ' || asked_id || '; the command oddsdb takes unbuilt ids')
            when not coalesce(amount between 1e-18 and 1e12, false)
                then error(caller || ': the stake must be a number from 1e-18 to 1e12, not ' || asked_stake)
            when asked_decimals is not null and places is null
                then error(caller || ': decimals must be a whole number from 0 to 12, or NULL for no rounding')
            when asked_rounding not in ('down', 'floor', 'nearest')
                then error(caller || ': rounding must be ''down'' or ''nearest''')
            when places is not null and coins is null
                then error(
                    caller || ': the stake ' || asked_stake || ' is finer than a currency of ' || places
                    || ' decimals; round the stake, or raise decimals'
                )
            when cap < amount
                then error(
                    caller || ': a payout is capped at ' || raw.tidy(cap) || ', which is below the stake of '
                    || asked_stake || '; lower the stake, or raise the cap or set it to NULL'
                )
            else cashback_share >= 0
        end
    ),

    outcomes as (
        select
            checked.*,
            o.outcome,
            o.probability as chance,
            coalesce(o.probability_fraction != '0', true) as is_possible,
            o.net_units as listed_net,
            split_part(o.net_units_fraction, '/', 1) as numerator,
            try_cast(coalesce(nullif(split_part(o.net_units_fraction, '/', 2), ''), '1') as hugeint) as denominator
        from checked
        -- An inner join that finds no outcomes would skip the refusals.
        left join {{ ref('bet_outcomes') }} as o on checked.asked_id = o.bet_id
    ),

    divided as (
        select
            *,
            raw.rounding_excess(coins, numerator, denominator, asked_rounding = 'nearest') as excess
        from outcomes
    ),

    rounded as (
        select
            *,
            case
                when coins is null then listed_net
                else raw.in_whole_coins(listed_net, coins, excess, asked_rounding = 'nearest')
            end as rounded_net,
            least(rounded_net, (cap - amount) / amount) as paid_net
        from divided
    )

    select
        *,
        paid_net + cashback_share as credited_net,
        rounded_net - paid_net > 1e-13 * greatest(paid_net, 1) as is_capped,
        -- A house may round each chip or hand by itself.
        (coins is not null and (excess is null or (is_paid_in_parts and excess != 0)))
        -- The play was solved without the cap. If the cap cuts none of its wins, it is still the best.
        or (has_best_play and is_capped) as is_doubtful
    from rounded;

-- A bet as a house pays it at one stake: one row, with the columns of stake_metrics, for any bet in the table bets.
-- A round's payout is rounded to the currency's decimals ('down' or 'nearest'; not at all if decimals is NULL), and
-- then capped. max_profit and max_payout are money, without and with the stake; max_multiplier is in stakes.
-- cashback is the share of the first stake that comes back on top, and counts in the return and the edge.
-- Each term defaults to the one under [house] that the database was built with, and NULL switches it off.
-- A NULL id or stake gives no row. It refuses to read another database's bets: USE its own database first.
-- Example: select house_edge from bet_at_stake('limbo/0.99/1000.00', 10, max_profit := 5000)
-- Gives: 0.50401
create macro bet_at_stake(
    bet_id, stake, decimals := 2, max_profit := null, rounding := 'down', max_payout := null, max_multiplier := null,
    cashback := null
) as table
    with sums as (
        select
            asked_id,
            game,
            bet_name,
            amount,
            places,
            asked_rounding,
            cap,
            cashback_share,
            listed_method,
            bet_order,
            fsum(chance * credited_net) as credited_mean,
            fsum(chance * paid_net) as mean,
            fsum(chance * paid_net * paid_net) as mean_square,
            fsum(chance * (listed_net - rounded_net)) as lost_to_rounding,
            fsum(chance * (rounded_net - paid_net)) as lost_to_cap,
            bool_or(is_doubtful) as is_doubtful
        from
            raw.paid_outcomes(
                'bet_at_stake', 'BETS_FINGERPRINT', bet_id, stake,
                decimals, max_profit, rounding, max_payout, max_multiplier, cashback
            )
        group by all
    )

    select
        asked_id as bet_id,
        game,
        bet_name,
        amount as stake,
        places as payout_decimals,
        case when places is not null then replace(asked_rounding, 'floor', 'down') end as payout_rounding,
        raw.tidy(cap) as max_payout,
        raw.settled(1 + credited_mean) as return_to_player,
        raw.settled(-credited_mean) as house_edge,
        raw.significant(sqrt(raw.variance_of(mean, mean_square))) as std_dev,
        raw.settled(lost_to_rounding) as rounding_edge,
        raw.settled(lost_to_cap) as cap_edge,
        case when is_doubtful and listed_method = 'exact' then 'approximate' else listed_method end as method,
        bet_order,
        cashback_share as cashback
    from sums;
