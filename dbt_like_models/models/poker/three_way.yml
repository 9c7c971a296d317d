sources:
  - name: three_way
    schema: raw
    tables: [{name: poker_three_way_showdowns}]

models:
  - name: poker_three_way_matchups
    description: >
      One row per ordered triple of starting-hand classes that one deck can deal, 4,825,860 in all: how the hero fares
      all-in before the flop against both others, over all their combos and boards. To combine rows, weight equity by
      showdowns: a plain average ignores card removal.
    config:
      meta: {key: [hero, villain, second_villain], on_request: three_way, bulk: true}
      enabled: "{{ var('three_way', false) }}"
    columns:
      - {name: hero, data_type: varchar}
      - {name: villain, data_type: varchar}
      - {name: second_villain, data_type: varchar}
      - {name: showdowns, data_type: bigint}
      - {name: wins, data_type: bigint}
      - {name: equity, data_type: double}
