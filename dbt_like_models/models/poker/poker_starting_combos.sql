select
    combo,
    hand,
    kind,
    left(combo, 2) as first_card,
    right(combo, 2) as second_card,
    combo_order::integer as combo_order
from {{ source('poker', 'poker_combos') }}
order by combo_order
