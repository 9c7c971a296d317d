with sums as (
    select
        name,
        count(bet_id) as bet_count,
        max(stake) as stake,
        max(rounds_per_hour) as rounds_per_hour,
        max(extra_edge) as extra_edge,
        max(cashback) as cashback,
        min(house_edge) as lowest_house_edge,
        max(house_edge) as highest_house_edge,
        -- These two are NULL unless the game is given as shares.
        sum(share * house_edge order by house_order) as mixed_edge,
        sum(share * (std_dev * std_dev + house_edge * house_edge) order by house_order) as mixed_square,
        case when count(*) = 1 then max(std_dev) end as only_std_dev,
        arg_max(method, list_position(['exact', 'bounded', 'approximate', 'simulated'], method)) as method,
        min(house_order) as house_order
    from {{ ref('house_games') }}
    group by name
),

whole as (
    select
        *,
        coalesce(
            raw.settled(mixed_edge), case when lowest_house_edge = highest_house_edge then lowest_house_edge end
        ) as house_edge
    from sums
)

select
    name,
    bet_count,
    stake,
    rounds_per_hour,
    raw.settled(1 - house_edge) as return_to_player,
    house_edge,
    lowest_house_edge,
    highest_house_edge,
    case
        when mixed_edge is null then only_std_dev
        else raw.significant(sqrt(raw.variance_of(mixed_edge, mixed_square)))
    end as std_dev,
    extra_edge,
    round(stake * rounds_per_hour * (house_edge + coalesce(extra_edge, 0)), 8) + 0 as cost_per_hour,
    method,
    house_order,
    cashback
from whole
order by house_order
