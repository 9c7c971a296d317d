-- The house's games that differ. A name for one bet or for shares is compared as a whole, so that it is followed from
-- one bet to another. A name for a pattern is compared bet by bet.
create view named_changes as
with offers as (
    select
        *,
        'old' as side
    from old_house_games
    union all
    select
        *,
        'new' as side
    from new_house_games
),

keyed as (
    select
        *,
        coalesce(share, 1) as weight,
        case when share is null and count(*) over (partition by side, name) > 1 then bet_id else '' end as part
    from offers
),

games as (
    select
        side,
        part,
        name,
        lower(name) as name_key,
        case when count(*) = 1 then any_value(bet_id) end as bet_id,
        case when count(distinct game) = 1 then any_value(game) end as game,
        any_value(stake) as stake,
        max(method) as method,
        raw.settled(fsum(weight * house_edge)) as edge,
        case
            when count(*) = 1 then any_value(std_dev)
            else std_dev_of(edge, fsum(weight * (std_dev * std_dev + house_edge * house_edge)))
        end as deviation
    from keyed
    group by side, part, name
),

old_game as (
    select * from games
    where side = 'old'
),

new_game as (
    select * from games
    where side = 'new'
)

select
    coalesce(new_game.name, old_game.name) as name,
    case when old_game.name is null then 'added' when new_game.name is null then 'removed' else 'changed_as_paid' end
        as change,
    case when new_game.name is null then old_game.bet_id else new_game.bet_id end as bet_id,
    case when new_game.name is null then old_game.game else new_game.game end as game,
    case when new_game.name is null then old_game.stake else new_game.stake end as stake,
    true as is_featured,
    greatest(old_game.method, new_game.method) as method,
    old_game.edge as house_edge_old,
    new_game.edge as house_edge_new,
    old_game.deviation as std_dev_old,
    new_game.deviation as std_dev_new
from old_game
full join new_game using (name_key, part)
where
    change != 'changed_as_paid'
    or abs(new_game.edge - old_game.edge) > 1e-12
    or abs(new_game.deviation - old_game.deviation) > 1e-11 * new_game.deviation;
