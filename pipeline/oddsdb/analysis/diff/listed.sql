-- The bets that were added, removed or changed as listed. databases.py provides old_bets, old_outcomes and so on.

-- Most games are the same to the last bit, which one quick pass over each file shows.
create table unlike_games as
with checksums as (
    select
        game,
        sum(hash(bet_id, net_units, probability)) as checksum
    from old_outcomes
    group by game
    union all
    select
        game,
        -sum(hash(bet_id, net_units, probability)) as checksum
    from new_outcomes
    group by game
)

select game from checksums
group by game
having sum(checksum) != 0;

create macro std_dev_of(mean, mean_square) as (
    case when mean is not null then raw.significant(sqrt(raw.variance_of(mean, mean_square))) end
);

-- Each bet of those games that is in one file only, or whose outcomes differ in any bit.
create table unlike_bets as
with outcomes as (
    select
        *,
        false as is_new
    from old_outcomes
    union all
    select
        *,
        true as is_new
    from new_outcomes
)

select
    bet_id,
    game,
    bool_or(is_featured) as is_featured,
    fsum(case when not is_new then probability * net_units end) as mean_old,
    fsum(case when is_new then probability * net_units end) as mean_new,
    fsum(case when not is_new then probability * net_units * net_units end) as square_old,
    fsum(case when is_new then probability * net_units * net_units end) as square_new
from outcomes
where game in (select game from unlike_games)
group by bet_id, game
having sum(hash(net_units, probability)::hugeint * case when is_new then 1 else -1 end) != 0;

-- Two distributions are the same if each payout is reached or passed with the same chance in both. So it does not
-- matter how outcomes are named or split. Numbers that agree to twelve digits are the same.
create table changed as
with outcomes as (
    select
        bet_id,
        net_units,
        probability as chance_old,
        0 as chance_new
    from old_outcomes
    union all
    select
        bet_id,
        net_units,
        0 as chance_old,
        probability as chance_new
    from new_outcomes
),

tails as (
    select
        bet_id,
        net_units,
        lead(net_units) over from_the_top as next_units,
        sum(chance_old) over from_the_top as tail_old,
        sum(chance_new) over from_the_top as tail_new
    from outcomes
    where
        bet_id in (
            select bet_id from unlike_bets
            where mean_old is not null and mean_new is not null
        )
    window from_the_top as (partition by bet_id order by net_units desc)
)

select distinct bet_id from tails
where
    net_units - next_units > 1e-12 * greatest(abs(net_units), 1)
    and abs(tail_new - tail_old) > 1e-12 * tail_new;

-- The less sure of its two methods, for each bet that is not exact in both files.
create table inexact as
with bets as (
    from old_bets
    union all
    from new_bets
)

select
    bet_id,
    max(method) as method
from bets
where method != 'exact'
group by bet_id;

create view listed_changes as
select
    bet_id,
    case when mean_old is null then 'added' when mean_new is null then 'removed' else 'changed' end as change,
    game,
    is_featured,
    coalesce(inexact.method, 'exact') as method,
    raw.settled(-mean_old) as house_edge_old,
    raw.settled(-mean_new) as house_edge_new,
    std_dev_of(mean_old, square_old) as std_dev_old,
    std_dev_of(mean_new, square_new) as std_dev_new
from unlike_bets
left join inexact using (bet_id)
where mean_old is null or mean_new is null or bet_id in (select bet_id from changed);
