sources:
  - name: flops
    schema: raw
    tables:
      - name: poker_flop_events
      - name: poker_turn_categories
      - name: poker_river_categories
      - name: poker_flop_shapes
      - name: poker_out_counts

models:
  - name: poker_flop_odds
    description: >
      One row per class of starting hand and event, over all 19,600 flops. The ten made categories exclude each
      other and count the flop's own pairs too. The other events overlap with them and with each other.
    config:
      materialized: table
      meta: {key: [hand, event], order_by: "hand_order, event_order"}

  - name: poker_turn_odds
    description: >
      One row per class of starting hand and category: what it makes by the turn, over all 230,300 boards of four
      cards, whether or not the hole cards play.
    config:
      materialized: table
      meta: {key: [hand, category], order_by: "hand_order, category_rank"}
    columns:
      - name: cumulative_probability
        description: Here, of this category or a better one.

  - name: poker_river_odds
    description: >
      One row per class of starting hand and category: what it makes by the river, over all 2,118,760 boards,
      whether or not the hole cards play.
    config:
      materialized: table
      meta: {key: [hand, category], order_by: "hand_order, category_rank"}
    columns:
      - name: cumulative_probability
        description: Here, of this category or a better one.

  - name: poker_flop_textures
    description: >
      One row per flop that differs from the others by more than a swap of suits, 1,755 in all. Weight them by
      flops, which sums to 22,100.
    config:
      materialized: table
      meta: {key: [flop], order_by: flop_order}

  - name: poker_outs
    description: >
      One row per number of outs, 1 to 21: the exact chance of hitting one, beside the rules of 2 and 4.
      The opponents' cards count as unseen.
    config:
      materialized: table
      meta: {key: [outs]}
