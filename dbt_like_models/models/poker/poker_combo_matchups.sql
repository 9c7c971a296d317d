select
    hero.combo as hero_combo,
    villain.combo as villain_combo,
    hero.hand as hero,
    villain.hand as villain,
    counts.wins::bigint as wins,
    counts.ties::bigint as ties,
    counts.losses::bigint as losses,
    raw.significant((counts.wins + counts.ties / 2) / (counts.wins + counts.ties + counts.losses)) as equity
from {{ source('matchups', 'poker_showdowns') }} as counts
inner join {{ source('poker', 'poker_combos') }} as hero on counts.hero_order = hero.combo_order
inner join {{ source('poker', 'poker_combos') }} as villain on counts.villain_order = villain.combo_order
