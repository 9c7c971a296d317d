-- The coups of a shoe add up to its ordered deals of six cards.
select distinct
    decks,
    coups.deals
from {{ ref('baccarat_coups') }} as coups
inner join {{ ref('baccarat_bets') }} as bets using (decks)
where coups.deals != bets.deals
