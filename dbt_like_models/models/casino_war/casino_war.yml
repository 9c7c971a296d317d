sources:
  - name: casino_war
    schema: raw
    tables: [{name: casino_war_wagers}, {name: casino_war_choices}]

models:
  - name: casino_war_bets
    description: >
      One row per shoe and bet of Casino War under the best play, with its edge per initial stake and per unit wagered.
    config:
      materialized: table
      meta: {key: [bet_id], order_by: bet_order}

  - name: casino_war_strategy
    description: >
      One row per shoe, and whether to go to war or surrender after a tie. The rank that tied does not matter.
    config:
      materialized: table
      meta: {key: [decks], order_by: decks}
    columns:
      - name: probability
        description: Here, that the first two cards tie.
