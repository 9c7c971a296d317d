with offers as (
    {% if load_relation(source('oddsdb_house', 'oddsdb_house_games')) %}
        select * from {{ source('oddsdb_house', 'oddsdb_house_games') }}
    {% else %}
        select
            '' as name,
            '' as bet_id,
            '' as paid_stake,
            '' as rounding,
            0 as decimals,
            0 as house_order,
            0::double as share,
            0::double as stake,
            0::double as rounds_per_hour,
            0::double as extra_edge,
            0::double as edge,
            0::double as std_dev,
            0::double as max_profit,
            0::double as max_payout,
            0::double as max_multiplier,
            0::double as cashback
        where false
    {% endif %}
),

priced as (
    select
        offers.house_order,
        paid.*
    from offers
    cross join
        bet_at_stake(
            offers.bet_id,
            offers.paid_stake,
            decimals := offers.decimals,
            rounding := offers.rounding,
            max_profit := offers.max_profit,
            max_payout := offers.max_payout,
            max_multiplier := offers.max_multiplier,
            cashback := offers.cashback
        ) as paid
)

select
    offers.name,
    offers.bet_id,
    priced.game,
    priced.bet_name,
    offers.share,
    coalesce(offers.stake, case when coalesce(priced.payout_decimals, priced.max_payout) is not null then 1 end)
        as stake,
    offers.rounds_per_hour,
    priced.payout_decimals,
    priced.payout_rounding,
    priced.max_payout,
    coalesce(priced.return_to_player, raw.settled(1 - offers.edge + offers.cashback)) as return_to_player,
    coalesce(priced.house_edge, raw.settled(offers.edge - offers.cashback)) as house_edge,
    coalesce(priced.std_dev, offers.std_dev) as std_dev,
    offers.extra_edge,
    round(
        offers.stake * offers.rounds_per_hour * coalesce(offers.share, 1)
        * (coalesce(priced.house_edge, raw.settled(offers.edge - offers.cashback)) + coalesce(offers.extra_edge, 0)),
        8
    ) + 0 as cost_per_hour,
    coalesce(priced.method, 'approximate') as method,
    offers.house_order::integer as house_order,
    offers.cashback
from offers
left join priced on offers.house_order = priced.house_order
order by offers.house_order
