-- The bets that the old and the new terms pay differently. compare.py fills the table terms.

-- raw.paid_outcomes would take ten seconds for a million bets, so this calls its parts. Most payouts need no rounding.
create macro rounded(net, numerator, denominator, coins, is_nearest) as (
    case
        when coins % denominator = 0 then net
        else raw.in_whole_coins(net, coins, raw.rounding_excess(coins, numerator, denominator, is_nearest), is_nearest)
    end
);

create macro is_apart(net, other_net) as abs(net - other_net) > 1e-13 * greatest(net, 1);

-- The outcomes of the bets that both files have. Those of an unchanged bet stand here once, with both chances.
-- A lost stake pays nothing under any terms, so it is left out, unless the bet has no other outcome.
create table payouts as
with outcomes as (
    select
        *,
        case when bet_id in (select bet_id from changed) then 0 else probability end as chance_old,
        probability as chance_new
    from new_outcomes
    where
        bet_id not in (
            select bet_id from unlike_bets
            where mean_old is null
        )
    union all
    select
        *,
        probability as chance_old,
        0 as chance_new
    from old_outcomes
    where bet_id in (select bet_id from changed)
)

select
    bet_id,
    chance_old,
    chance_new,
    net_units,
    split_part(net_units_fraction, '/', 1) as numerator,
    try_cast(coalesce(nullif(split_part(net_units_fraction, '/', 2), ''), '1') as hugeint) as denominator
from outcomes
where (net_units != -1 or probability = 1) and probability > 0;

-- Each bet is taken at the stake where the terms move its edge most.
create table telling_stakes as
with paid as (
    select
        bet_id,
        stake_order,
        chance_new,
        cashback_old - cashback_new as cashback_cut,
        least(rounded(net_units, numerator, denominator, coins_old, is_nearest_old), most_net_old) as net_old,
        least(rounded(net_units, numerator, denominator, coins_new, is_nearest_new), most_net_new) as net_new
    from payouts
    cross join terms
    where chance_new > 0 and net_units > paid_alike_up_to
),

moves as (
    select
        bet_id,
        stake_order,
        abs(sum(chance_new * (net_old - net_new)) + cashback_cut) as move
    from paid
    group by bet_id, stake_order, cashback_cut
    having cashback_cut != 0 or bool_or(is_apart(net_old, net_new))
)

select
    bet_id,
    -- Of equal moves, that at the highest stake wins.
    arg_max(stake_order, move * (1 + 1e-9 * stake_order)) as stake_order
from moves
group by bet_id;

create view paid_changes as
with in_coins as (
    select
        *,
        rounded(net_units, numerator, denominator, coins_old, is_nearest_old) as rounded_old,
        rounded(net_units, numerator, denominator, coins_new, is_nearest_new) as rounded_new
    from payouts
    inner join telling_stakes using (bet_id)
    inner join terms using (stake_order)
),

paid as (
    select
        *,
        1 + least(rounded_old, most_net_old) as payout_old,
        1 + least(rounded_new, most_net_new) as payout_new
    from in_coins
),

sums as (
    select
        bet_id,
        stake,
        cashback_old,
        cashback_new,
        fsum(chance_old * payout_old) as mean_old,
        fsum(chance_new * payout_new) as mean_new,
        fsum(chance_old * payout_old * payout_old) as square_old,
        fsum(chance_new * payout_new * payout_new) as square_new,
        bool_and(raw.fits_integers(greatest(coins_old, coins_new), denominator)) as is_in_integers,
        bool_or(is_apart(net_units, rounded_old) or is_apart(net_units, rounded_new)) as is_rounded,
        bool_or(rounded_old > most_net_old or rounded_new > most_net_new) as is_capped
    from paid
    group by bet_id, stake, cashback_old, cashback_new
)

select
    bet_id,
    'changed_as_paid' as change,
    game,
    is_featured,
    stake,
    -- As in stake_metrics: a house may round each chip by itself, and under a cap other play may be best.
    -- An earlier release did not say which bets have choices.
    case
        when inexact.method is not null then inexact.method
        when not is_in_integers or (is_paid_in_parts and is_rounded) then 'approximate'
        when coalesce(has_best_play, true) and is_capped then 'approximate'
        else 'exact'
    end as method,
    raw.settled(1 - mean_old - cashback_old) as house_edge_old,
    raw.settled(1 - mean_new - cashback_new) as house_edge_new,
    std_dev_of(mean_old, square_old) as std_dev_old,
    std_dev_of(mean_new, square_new) as std_dev_new
from sums
inner join new_bets using (bet_id)
left join inexact using (bet_id);
