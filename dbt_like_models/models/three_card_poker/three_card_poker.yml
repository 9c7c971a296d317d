sources:
  - name: three_card_poker
    schema: raw
    tables: [{name: three_card_poker_wagers}, {name: three_card_poker_choices}]

models:
  - name: three_card_poker_bets
    description: >
      One row per bet of Three Card Poker under the best play, with its edge per ante and per unit wagered.
    config:
      materialized: table
      meta: {key: [bet_id], order_by: bet_order}

  - name: three_card_poker_strategy
    description: >
      One row per three-card hand up to suits, from the strongest down, and whether to play it. Suits change a hand's value
      slightly, since they change the flushes that the dealer can hold.
    config:
      materialized: table
      meta: {key: [seen_cards], order_by: seen_order}
