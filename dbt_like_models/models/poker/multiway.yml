sources:
  - name: multiway
    schema: raw
    tables: [{name: poker_multiway_shares}]

models:
  - name: poker_multiway_equity
    description: >
      One row per class of starting hand and number of opponents, 1 to 8: its equity all-in before the flop against
      that many random hands, none of which folds. It is exact against up to three. Against more it is simulated, so
      two classes within a few standard errors of each other may stand in either order.
    config:
      materialized: table
      meta: {key: [hand, opponents], order_by: "hand_order, opponents"}
    columns:
      - name: method
        data_tests:
          - accepted_values: {arguments: {values: [exact, simulated]}}
