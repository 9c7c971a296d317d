select
    flop,
    flops::integer as flops,
    raw.significant(flops / (52 * 51 * 50 / 6)) as probability,
    suit_pattern,
    pairing,
    top_rank,
    is_straight_possible,
    row_number() over (order by position desc, flops asc, flop desc)::integer as flop_order
from {{ source('flops', 'poker_flop_shapes') }}
order by flop_order
