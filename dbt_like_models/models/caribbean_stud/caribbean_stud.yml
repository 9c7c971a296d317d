sources:
  - name: caribbean_stud
    schema: raw
    tables: [{name: caribbean_stud_wagers}, {name: caribbean_stud_choices}]

models:
  - name: caribbean_stud_bets
    description: One row for Caribbean Stud under the best play, with its edge per ante and per unit wagered.
    config:
      materialized: table
      meta: {key: [bet_id], order_by: bet_order}

  - name: caribbean_stud_strategy
    description: >
      One row per five-card hand and rank of the dealer's upcard, from the strongest hand down, and whether to raise.
      The values are means over the suits, which change the flushes that the dealer can hold.
    config:
      materialized: table
      meta: {key: [seen_order, upcard_rank]}
    columns:
      - name: combinations
        description: Here, deals of the player's five cards and the upcard.
      - name: best_choice
        description: Here raise or fold, or by_suits where raise_in_suit decides.

  - name: caribbean_stud_thresholds
    description: >
      One row per rank of the dealer's upcard and whether the player holds that rank: the best rule of the form "raise with
      this hand or better". It fits a card, and gives up a little against caribbean_stud_strategy.
    config:
      materialized: table
      meta: {key: [upcard_rank, is_upcard_matched]}
    columns:
      - name: seen_order
        description: Here, that of the weakest hand to raise in caribbean_stud_strategy. NULL if no hand is raised.
