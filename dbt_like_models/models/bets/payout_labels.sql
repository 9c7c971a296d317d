with prizes as (
    select
        bet_id,
        game,
        count(distinct case when net_units > 0 then net_units end) as wins,
        count(distinct case when net_units > -1 then net_units end) as payouts,
        raw.odds_label(arg_max(net_units_fraction, net_units)) as top_odds,
        raw.multiplier_label(max(payout_multiplier)) as top_multiplier,
        starts_with(arg_max(outcome, net_units), 'about x') as is_lumped
    from {{ ref('bet_outcomes') }}
    where is_featured and probability > 0
    group by bet_id, game
),

styled as (
    select
        prizes.*,
        -- Tables write odds. So does a user's game, unless it has the long list of prizes of a machine.
        prizes.top_odds is not null and not prizes.is_lumped
        and (labels.family in ('table', 'cards') or (labels.family = 'own' and prizes.wins <= 3)) as is_in_odds
    from prizes
    inner join {{ ref('bet_games') }} as labels on prizes.game = labels.game
)

select
    bet_id,
    case
        when is_in_odds and wins > 1 then 'up to ' || top_odds
        when is_in_odds then top_odds
        when is_lumped then 'up to about ' || top_multiplier
        when payouts > 1 then 'up to ' || top_multiplier
        else top_multiplier
    end as payout_label
from styled
