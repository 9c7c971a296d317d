sources:
  - name: poker
    schema: raw
    tables: [{name: poker_categories}, {name: poker_combos}]

models:
  - name: poker_hand_frequencies
    description: >
      One row per number of cards dealt (5, 6 or 7) and category: how many hands have that category as their
      best five cards. A royal flush is not counted as a straight flush.
    config:
      materialized: table
      meta: {key: [cards, category], order_by: "cards, category_rank"}
    columns:
      - name: cumulative_probability
        description: Here, of this category or a better one.

  - name: poker_starting_hands
    description: >
      One row per class of hold'em starting hand. The 169 classes are not equally likely, so weight
      any average by combos. The figures against a random hand are NULL until the matchups stage is built.
    config:
      materialized: table
      meta: {key: [hand], order_by: hand_order}
    columns:
      - name: kind
        data_tests:
          - accepted_values: {arguments: {values: [pair, suited, offsuit]}}

  - name: poker_starting_combos
    description: One row per two-card combo, 1,326 in all and equally likely, with its class.
    config:
      materialized: table
      meta: {key: [combo], order_by: combo_order}
    columns:
      - name: hand
        data_tests:
          - relationships: {arguments: {to: ref('poker_starting_hands'), field: hand}}
