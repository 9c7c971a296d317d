with series as (
    select
        walks.*,
        bankrolls.bankroll_units,
        limits.table_limit_units,
        -- The stakes are 1, 2, 4 and so on: n of them cost 2^n - 1, and the last is 2^(n - 1).
        least(floor(log2(bankrolls.bankroll_units + 1)), floor(log2(limits.table_limit_units)) + 1) as stakes
    from {{ ref('bet_walks') }} as walks
    cross join (values (100), (1000), (10000)) as bankrolls (bankroll_units)
    cross join (values (100), (500), (1000), (10000)) as limits (table_limit_units)
    where walks.is_featured and walks.least_loss = 1 and walks.most_loss = 1 and walks.up > 0
),

-- A stake is reached if all before it lost, and is placed again after every push.
wagers as (
    select
        *,
        list_sum(list_transform(range(stakes::integer), lambda i: pow(2 * loss_share, i))) / (up + down) as wagered
    from series
)

select
    bet_id,
    game,
    bets.bet_name,
    wagers.bankroll_units,
    wagers.table_limit_units,
    wagers.stakes::integer as losses_to_bust,
    raw.uncertain(raw.significant(pow(wagers.loss_share, wagers.stakes))) as bust_probability,
    pow(2, wagers.stakes - 1)::integer as largest_stake_units,
    pow(2, wagers.stakes)::integer as next_stake_units,
    (pow(2, wagers.stakes) - 1)::integer as bust_loss_units,
    wagers.least_win >= 1 as win_recovers_losses,
    raw.significant(wagers.wagered) as expected_wagered_units,
    raw.significant(wagers.wagered * wagers.edge) as expected_loss_units,
    wagers.edge as house_edge,
    bets.method,
    bets.bet_order,
    labels.game_label,
    labels.family,
    labels.family_label,
    labels.variant,
    labels.rtp,
    labels.is_headline,
    labels.sort_order
from wagers
inner join {{ ref('bets') }} as bets using (bet_id, game, is_featured)
inner join {{ ref('featured_bets') }} as labels using (bet_id, game)
order by game, bets.bet_order, wagers.bankroll_units, wagers.table_limit_units
