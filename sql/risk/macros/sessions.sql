-- A solved chance as it is published: 0 or 1 only if the event is impossible or certain. NULL if that is unknown.
create macro raw.solved_chance(chance, is_possible, is_certain) as (
    case when is_certain then 1 when not is_possible then 0 when is_possible then raw.uncertain(coalesce(chance, 0)) end
);

-- Each balance at which a session can end, for any bet in the table bets: balance, probability, result (the balance
-- less the bankroll), ending ('ruin', 'goal' or 'rounds') and method. The arguments are those of session_odds. Balances
-- with a chance below 1e-15 are left out.
-- Example: select probability from session_balances('roulette/american/red', 100, 60, stake := 10) where balance = 0
-- Gives: 0.3217218469
create macro session_balances(
    bet_id, bankroll, rounds, stake := 1, goal := null,
    decimals := null, max_profit := null, rounding := 'down', max_payout := null, max_multiplier := null,
    cashback := null
) as table
    select
        -- The sum keeps 13 digits of its largest term.
        round(coalesce(opening, 0) + result, 12 - floor(log10(greatest(opening, abs(result), amount)))::integer) + 0
            as balance,
        raw.chance(round(fsum(chance), 15), lowest < highest) as probability,
        result,
        case when place < low then 'ruin' when place >= high then 'goal' else 'rounds' end as ending,
        method
    from
        raw.session_ends(
            'session_balances', 'BETS_FINGERPRINT', false, bet_id, bankroll, rounds, stake, goal,
            decimals, max_profit, rounding, max_payout, max_multiplier, cashback
        )
    group by result, ending, method, opening, amount, lowest, highest
    having fsum(chance) >= 1e-15
    order by result;

-- What happens to a bankroll at flat stakes, for any bet in the table bets: one row, with ruin_probability,
-- goal_probability, ahead_probability, expected_rounds, expected_result, result_p05, result_p50, result_p95 and method.
-- Amounts are money, from the player's side. Play stops below one stake, at the goal, or after the rounds. A NULL
-- bankroll is unlimited, and its balance starts at 0. The terms are those of bet_at_stake, but without [house] nothing
-- is rounded. Chances have ten decimals. It refuses over 10,000 rounds or 200 million steps, and another database's
-- bets.
-- Example: select ahead_probability from session_odds('roulette/american/red', 100, 60, stake := 10)
-- Gives: 0.2926732481
create macro session_odds(
    bet_id, bankroll, rounds, stake := 1, goal := null,
    decimals := null, max_profit := null, rounding := 'down', max_payout := null, max_multiplier := null,
    cashback := null
) as table
    with ends as (
        -- The margin lets a chance that is exactly a percentile's level count as reaching it.
        select
            *,
            sum(chance) over (order by place) + 1e-10 as at_or_below
        from raw.session_ends(
            'session_odds', 'BETS_FINGERPRINT', false, bet_id, bankroll, rounds, stake, goal,
            decimals, max_profit, rounding, max_payout, max_multiplier, cashback
        )
    ),

    sums as (
        select
            any_value(columns('^(amount|mean|low|high|lowest|highest|method)$')),
            round(fsum(chance) filter (where place < low), 10) as ruined,
            round(fsum(chance) filter (where place >= high), 10) as arrived,
            round(fsum(chance) filter (where place > 0), 10) as ahead,
            any_value(horizon) - fsum(unplayed) as played,
            min(result) filter (where at_or_below >= 0.05) as result_p05,
            min(result) filter (where at_or_below >= 0.5) as result_p50,
            min(result) filter (where at_or_below >= 0.95) as result_p95
        from ends
    )

    -- The worst result in every round leads to `lowest`, and the best to `highest`.
    select
        raw.solved_chance(ruined, lowest < low, highest < low) as ruin_probability,
        case when isfinite(high) then raw.solved_chance(arrived, highest >= high, lowest >= high) end
            as goal_probability,
        raw.solved_chance(ahead, highest > 0, lowest > 0) as ahead_probability,
        printf('%.9e', played)::double as expected_rounds,
        -- Wald's identity, which also counts the prizes that are too rare for the walk.
        printf('%.9e', amount * mean * played)::double + 0 as expected_result,
        result_p05,
        result_p50,
        result_p95,
        method
    from sums;

-- The chance of ruin within a number of rounds, for any bet in the table bets, at one unit a round and the listed
-- payouts. One row, with ruin_probability, expected_rounds and method. It asks less than session_odds, so it reaches
-- further, and keeps the digits of tiny chances. It refuses over 10,000 rounds or 200 million steps, and another
-- database's bets.
-- Example: select ruin_probability from ruin_within('limbo/0.99/2.00', 10, 100)
-- Gives: 0.3524173259
create macro ruin_within(bet_id, bankroll, rounds) as table
    select
        raw.solved_chance(printf('%.11e', fsum(chance))::double, any_value(lowest < low), any_value(highest < low))
            as ruin_probability,
        printf('%.11e', any_value(horizon) - coalesce(fsum(unplayed), 0))::double as expected_rounds,
        any_value(method) as method
    from
        raw.session_ends(
            'ruin_within', 'BETS_FINGERPRINT', true, bet_id, bankroll, rounds, 1, null,
            null, null, null, null, null, null
        )
    where opening is not null;
