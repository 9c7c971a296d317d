-- title: Our card
-- description: The edges of our own games.
select bet_id, house_edge from {{ ref('our_edges') }} order by bet_id
