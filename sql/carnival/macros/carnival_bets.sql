-- The bets of one game of solved wagers, with their edge per initial stake and per unit wagered.
-- wagers_table is the name of that game's raw table of wagers.
create macro raw.carnival_bets(game_name, wagers_table) as table
    select
        bet_id,
        metrics.bet_name,
        metrics.variant,
        metrics.wager,
        metrics.win_probability,
        raw.significant(decided.push_probability) as push_probability,
        metrics.house_edge,
        raw.significant(wagers.average_wager_units) as average_wager_units,
        raw.settled(decided.edge / wagers.average_wager_units) as house_edge_per_wagered,
        metrics.std_dev,
        metrics.bet_order,
        game
    from query_table(wagers_table) as wagers
    inner join {{ ref('bet_metrics') }} as metrics using (bet_id)
    inner join {{ ref('decided_bets') }} as decided using (bet_id, game)
    where game = game_name
    order by metrics.bet_order;
