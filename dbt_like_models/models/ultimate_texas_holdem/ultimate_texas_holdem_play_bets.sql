with rounds as (
    select
        bet_id,
        game,
        probability,
        net_units,
        -- A showdown is named like tie_on_6, after all that was wagered. Two of those units are the ante and the blind.
        if(outcome = 'fold', 0, try_cast(split_part(outcome, '_on_', 2) as integer) - 2) as play_bet_units
    from {{ ref('bet_outcomes') }}
    where game = 'ultimate_texas_holdem' and bet_id = 'ultimate_texas_holdem/best_play'
)

select
    bet_id,
    play_bet_units,
    case play_bet_units
        when 4 then '4x before the flop' when 2 then '2x on the flop' when 1 then '1x on the river' else 'Fold'
    end as play_bet_label,
    raw.significant(fsum(rounds.probability)) as probability,
    raw.settled(fsum(rounds.probability * net_units) / fsum(rounds.probability)) as best_ev_units,
    game
from rounds
group by bet_id, play_bet_units, game
order by play_bet_units desc
