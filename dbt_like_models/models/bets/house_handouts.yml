models:
  - name: house_summary
    description: >
      One row per game that the settings list under [[house.games]], as the house pays it. A game of shares has the
      figures of a round whose bet is picked by those shares. It is empty until you list your games.
    config:
      materialized: table
      meta: {key: [name], order_by: house_order}
    columns:
      - name: house_edge
        description: >
          Here it is as paid, after cashback, and without extra_edge. It is NULL where a game's bets differ in it and
          have no shares, as are return_to_player and cost_per_hour.
      - name: std_dev
        description: Here it is NULL where a game has several bets and no shares.
      - name: method
        description: Here it is the least certain among the game's bets.

  - name: house_payouts
    description: >
      One row per name, bet and outcome of the house's games: its chance, and what it pays after that game's own
      rounding and cap, without cashback. It is empty until you list your games.
    config:
      materialized: table
      meta: {key: [name, bet_id, outcome], order_by: "house_order, listed_net_units desc, outcome"}
    columns:
      - name: payout_multiplier
        description: Here it is 1 + net_units, so a loss has 0, or less where more than the initial stake is lost.
      - name: net_units
        description: Here it is as paid.

  - name: house_bet_labels
    description: Each of the house's bets in words that leave out our name for its game.
    config: {schema: raw}
