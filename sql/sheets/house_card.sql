-- title: Pay card
-- description: What each result pays, and its chance. A result that is not listed loses the stake.
-- terms: {figures}
-- terms: {paid_as}
-- rules: The table has each payout as it is paid. The game's rules are before the house's rounding and cap.
-- bets: bet_id
-- notes: bet_id, method
-- legend: Pays = In stakes, the stake included.
-- legend: Payout = The same in money.
-- legend: Net = The gain or loss of the whole round, raises included.
-- legend: Share = The part of the rounds that the game's return assumes for this bet.
-- legend: House edge = The expected loss per initial stake on this bet, pushes counted.
-- signs: signs
-- split: game
-- optional: bet, share, result, pays, payout, net_in_stakes, net_in_money, house_edge, method, cut_by_the_cap
-- format: pays = ×#,##0.00####
-- format: payout, net_in_money = #,##0.00##########
-- format: net_in_stakes = #,##0.00####
-- format: share = 0.00%
-- format: chance = 0.000000%
-- format: house_edge = 0.0000%
-- format: one_in = #,##0.00
with results as (
    select
        *,
        -- Where a round can lose more than its first stake, a multiple of that stake is no payout.
        min(net_units) over (partition by house_order) < -1 as has_raises,
        row_number() over (order by house_order asc, listed_net_units desc, outcome asc) as place
    from {{ ref('house_payouts') }}
    qualify net_units != -1 or has_raises or max(net_units) over (partition by house_order) = -1
),

caps as (
    {% if load_relation(source('oddsdb_house', 'oddsdb_house_games')) %}
        select
            house_order,
            nullif(concat_ws(
                ' ',
                'A round wins a profit of at most ' || raw.amount_label(max_profit) || '.',
                'A round pays at most ' || raw.amount_label(max_payout) || ', the stake included.',
                'A round pays at most ×' || raw.amount_label(max_multiplier) || '.'
            ), '') as in_words
        from {{ source('oddsdb_house', 'oddsdb_house_games') }}
    {% else %}
        select
            0 as house_order,
            '' as in_words
    {% endif %}
),

-- What stands above each card.
games as (
    select
        name,
        summary.bet_count > 1 as has_several,
        summary.method,
        concat(
            if(has_several, null, nullif(any_value(results.bet_label), 'Main bet') || '. '),
            'Return ',
            raw.percent_range(
                1 - coalesce(summary.house_edge, summary.highest_house_edge),
                1 - coalesce(summary.house_edge, summary.lowest_house_edge)
            ),
            if(bool_or(bets.has_best_play), ' with the best play', null),
            case
                when summary.method = 'exact' then ' (exact).'
                when bool_and(
                    results.method = 'exact' or coalesce(
                        edges.house_edge_method = 'exact' and results.net_units = results.listed_net_units, false
                    )
                ) then ' (exact; the chances are ' || summary.method || ').'
                else ' (' || summary.method || ').'
            end,
            if(
                bool_or(bets.has_best_play and results.is_capped),
                ' The play was solved without the cap, and other play may return more.', null
            )
        ) as figures,
        -- "Win" or "×2" beside a payout would say nothing.
        bool_or(results.has_raises or not regexp_full_match(results.outcome, 'win|x[\d.]+')) as names_results
    from results
    inner join {{ ref('house_summary') }} as summary using (name)
    inner join {{ source('games', 'bets') }} as bets using (bet_id)
    left join temp.oddsdb_edge_methods as edges using (bet_id)
    group by
        name, summary.bet_count, summary.method, summary.house_edge,
        summary.lowest_house_edge, summary.highest_house_edge
)

select
    results.name as game,
    results.bet_id,
    games.figures,
    concat_ws(
        ' ',
        'At a stake of ' || raw.amount_label(offers.stake) || '.',
        format(
            'Payouts are rounded {} {}.',
            if(offers.payout_rounding = 'down', 'down to', 'to the nearest'),
            printf('%.' || offers.payout_decimals || 'f', pow(10, -offers.payout_decimals))
        ),
        caps.in_words,
        printf(
            'Cashback of %g%% of each first stake counts in the return and the edge, and is no part of a payout.',
            100 * nullif(offers.cashback, 0)
        )
    ) as paid_as,
    if(games.has_several, results.bet_label, null) as bet,
    offers.share,
    if(games.names_results, replace(raw.in_words(results.outcome), 'About x', 'About ×'), null) as result,
    if(results.has_raises, null, results.payout_multiplier) as pays,
    if(results.has_raises, null, results.payout) as payout,
    if(results.has_raises, results.net_units, null) as net_in_stakes,
    if(results.has_raises, raw.significant(results.stake * results.net_units), null) as net_in_money,
    results.probability as chance,
    results.one_in,
    if(games.has_several, offers.house_edge, null) as house_edge,
    if(games.has_several and games.method != 'exact', results.method, null) as method,
    if(results.is_capped, 'yes', null) as cut_by_the_cap,
    concat_ws(
        ', ',
        if(results.has_raises, 'Net', 'Pays'),
        if(results.has_raises or results.stake is null, null, 'Payout'),
        if(offers.share is null, null, 'Share'),
        if(games.has_several, 'House edge', null)
    ) as signs
from results
inner join games using (name)
inner join {{ ref('house_games') }} as offers using (house_order)
inner join caps using (house_order)
order by results.place
