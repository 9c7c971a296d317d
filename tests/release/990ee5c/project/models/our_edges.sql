select bet_id, house_edge from {{ ref('bet_metrics') }} where game in ('money_wheel', 'wilds')
