-- title: Bet card
-- subtitle: {game_label}
-- description: The featured bets of one game.
-- terms: {listed_odds}
-- bets: bet_id
-- notes: bet_id, method
-- tab: {game_label} bets
-- pays: top_payout
-- legend: Pays = As the table writes it. "8 to 1" wins 8 and keeps the stake; "×9" includes the stake.
-- legend: Chance to win = The chance of ending the round with more than the stake.
-- legend: House edge = The expected loss per initial stake, pushes counted.
-- legend: Standard deviation = That of one round, in stakes.
-- split: game
-- show: bet, pays, chance_to_win, one_in, house_edge, standard_deviation, method
-- format: top_payout = ×#,##0.00
-- format: chance_to_win, house_edge = 0.0000%
-- format: one_in, standard_deviation = #,##0.00
select
    bet_id,
    metrics.game,
    worded.game_label,
    metrics.bet_name as bet,
    metrics.win_probability as chance_to_win,
    1 / nullif(metrics.win_probability, 0) as one_in,
    worded.top_payout_multiplier as top_payout,
    metrics.house_edge,
    metrics.std_dev as standard_deviation,
    case
        when edges.house_edge_method != metrics.method
            then 'edge ' || edges.house_edge_method || '; chance and deviation ' || metrics.method
        else metrics.method
    end as method,
    worded.payout_label as pays
from {{ ref('bet_metrics') }} as metrics
inner join {{ ref('featured_bets') }} as worded using (bet_id)
left join temp.oddsdb_edge_methods as edges using (bet_id)
-- A game that another sheet covers is here only with the bets that the settings add or the house offers.
where
    metrics.is_featured
    and (
        metrics.game not in (select covered.game from temp.oddsdb_covered_games as covered)
        {% if load_relation(source('games', 'oddsdb_featured')) %}
            or metrics.bet_id in (select added.bet_id from {{ source('games', 'oddsdb_featured') }} as added)
        {% endif %}
        {% if load_relation(source('oddsdb_house', 'oddsdb_house_games')) %}
            or metrics.bet_id in (select offer.bet_id from {{ source('oddsdb_house', 'oddsdb_house_games') }} as offer)
        {% endif %}
    )
order by metrics.game, metrics.bet_order
