sources:
  - name: ultimate_texas_holdem
    schema: raw
    tables: [{name: ultimate_texas_holdem_wagers}, {name: ultimate_texas_holdem_choices}]

models:
  - name: ultimate_texas_holdem_bets
    description: >
      One row per bet of Ultimate Texas Hold'em under the best play, with its edge per ante and per unit wagered. The
      initial stake is the ante alone, so every round of the main bet wagers at least 2 with the blind.
    config:
      materialized: table
      meta: {key: [bet_id], order_by: bet_order}

  - name: ultimate_texas_holdem_strategy
    description: One row per starting hand, and whether to bet four antes before the flop or to check.
    config:
      materialized: table
      meta: {key: [hand], order_by: hand_order}
    columns:
      - name: best_choice
        description: Here it is raise_4x or check, and unlike in other games a tie in value checks.

  - name: ultimate_texas_holdem_play_bets
    description: >
      One row per play bet that the best play makes, and one for a fold, with the share of rounds that go that way.
    config:
      materialized: table
      meta: {key: [play_bet_units], order_by: play_bet_units}
    columns:
      - name: best_ev_units
        description: Here it is the mean over the rounds of this row.
