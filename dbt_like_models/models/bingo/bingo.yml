sources:
  - name: bingo
    schema: raw
    tables: [{name: bingo_chances}, {name: bingo_halls}]

models:
  - name: bingo_calls
    description: >
      One row per pattern and call, for ONE 75-ball card with a free centre, counted exactly. For several
      cards, 1 - (1 - p)^cards is not exact: cards in one game share their calls, so they tend to finish
      early or late together, and the formula overstates the chance that one of them is complete.
    config:
      materialized: table
      meta: {key: [pattern, balls_drawn]}
    columns:
      - name: pattern
        data_tests:
          - accepted_values: {arguments: {values: [line, corners, blackout]}}
      - name: probability
        description: Here, that this very call completes the pattern.
      - name: cumulative_probability
        description: Here, that the card has the pattern by this call.

  - name: bingo_patterns
    description: >
      One row per pattern: the calls that ONE 75-ball card needs. A game of many cards ends much sooner, at
      its first winner.
    config:
      materialized: table
      meta: {key: [pattern]}

  - name: bingo_pots
    description: >
      One row per number of players and of cards bought: the cards all in one game, against one card in each
      of as many games. Every other player holds one card, and a shared win is decided by lot. Separate games
      win more often, but where the cards fund the pot their pots are smaller, and a card returns the same.
    config:
      materialized: table
      meta: {key: [bingo_players, bingo_cards]}
