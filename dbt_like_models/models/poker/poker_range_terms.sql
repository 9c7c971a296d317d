select
    terms.term,
    combos.combo,
    combos.hand
from {{ source('matchups', 'poker_terms') }} as terms
inner join {{ source('poker', 'poker_combos') }} as combos using (combo_order)
