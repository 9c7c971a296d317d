with chances as (
    select
        outs::integer as outs,
        outs_probability(outs, 47, 1) as flop_to_turn,
        outs_probability(outs, 46, 1) as turn_to_river,
        outs_probability(outs, 47, 2) as flop_to_river,
        outs_rule_of_thumb(outs, 1) as rule_of_2,
        outs_rule_of_thumb(outs, 2) as rule_of_4
    from {{ source('flops', 'poker_out_counts') }}
)

select
    outs,
    raw.significant(flop_to_turn) as flop_to_turn_probability,
    raw.significant(turn_to_river) as turn_to_river_probability,
    raw.significant(flop_to_river) as flop_to_river_probability,
    rule_of_2,
    rule_of_4,
    raw.settled(rule_of_2 - flop_to_turn) as rule_of_2_flop_error,
    raw.settled(rule_of_2 - turn_to_river) as rule_of_2_turn_error,
    raw.settled(rule_of_4 - flop_to_river) as rule_of_4_error
from chances
order by outs
