sources:
  - name: short_deck
    schema: raw
    tables: [{name: short_deck_categories}, {name: short_deck_classes}]

models:
  - name: short_deck_hand_frequencies
    description: >
      One row per number of cards dealt (5, 6 or 7) from the 36 cards of short deck, and category: how many hands have
      that category as their best five cards. A flush beats a full house, and A-6-7-8-9 is a straight. A royal flush
      is not counted as a straight flush.
    config:
      materialized: table
      meta: {key: [cards, category], order_by: "cards, category_rank"}
    columns:
      - name: cumulative_probability
        description: Here, of this category or a better one.

  - name: short_deck_starting_hands
    description: >
      One row per class of starting hand in short deck, hold'em with the 36 cards from the sixes up. Its equity is
      exact. The 81 classes are not equally likely, so weight any average by combos.
    config:
      materialized: table
      meta: {key: [hand], order_by: hand_order}
