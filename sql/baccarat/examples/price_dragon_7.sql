-- What does Dragon 7 cost? It pays 40 to 1 when the banker wins with a three-card 7.
select
    decks,
    -sum(probability * if(winner = 'banker' and banker_total = 7 and banker_card_count = 3, 40, -1)) as house_edge
from baccarat_coups
group by decks
order by decks
