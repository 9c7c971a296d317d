sources:
  - name: omaha
    schema: raw
    tables: [{name: omaha_categories}, {name: omaha_classes}]

models:
  - name: omaha_hand_frequencies
    description: >
      One row per category: how often it is an Omaha player's final hand, of exactly two hole cards and three of the
      five on the board. A royal flush is not counted as a straight flush.
    config:
      materialized: table
      meta: {key: [category], order_by: category_rank, on_request: omaha}
      enabled: "{{ var('omaha', false) }}"
    columns:
      - {name: category, data_type: varchar}
      - {name: category_rank, data_type: integer}
      - {name: combinations, data_type: bigint, description: "Here, a deal is four hole cards and a board."}
      - {name: probability, data_type: double}
      - {name: probability_fraction, data_type: varchar}
      - {name: one_in, data_type: double}
      - {name: cumulative_probability, data_type: double, description: "Here, of this category or a better one."}

  - name: omaha_starting_hands
    description: >
      One row per class of Omaha starting hand, with its exact equity in Omaha high. The 16,432 classes are not equally
      likely, so weight any average by combos. omaha_class gives the hand for any four cards.
    config:
      materialized: table
      meta: {key: [hand], order_by: "equity_rank, hand", on_request: omaha}
      enabled: "{{ var('omaha', false) }}"
    columns:
      - name: hand
        data_type: varchar
        description: In Omaha, four cards such as AsAhKsKh, which stand for every hand that differs by a swap of suits.
      - {name: hand_ranks, data_type: varchar}
      - {name: pairing, data_type: varchar}
      - {name: suit_pattern, data_type: varchar}
      - {name: combos, data_type: integer}
      - {name: probability, data_type: double}
      - {name: one_in, data_type: double}
      - {name: equity_vs_random, data_type: double}
      - {name: win_share_vs_random, data_type: double}
      - {name: tie_share_vs_random, data_type: double}
      - {name: equity_rank, data_type: integer}
      - name: cumulative_probability
        data_type: double
        description: Here, of being dealt this class or a better one. Up to 0.1 is the best 10% of hands.
