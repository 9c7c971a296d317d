sources:
  - name: scenarios
    schema: raw
    tables: [{name: scenarios}]
  - name: risk
    schema: raw
    tables: [{name: risk_to_goal}, {name: risk_within}, {name: risk_totals}]

models:
  - name: bet_walks
    description: What the ruin formulas need to know of featured bets, and of those with no simple closed form.
    config: {schema: raw, materialized: table, meta: {by_game: true}}

  - name: ruin_bounds
    description: Ruin by closed form or martingale bounds, for every bet and scenario, unrounded.
    config: {schema: raw}

  - name: risk_of_ruin
    description: >
      One row per bet and scenario: the chance that flat stakes of one unit take the balance below one unit
      before it reaches the goal. The risk stage solves it for featured bets, and for others with few payouts. Where
      method is bounded, the truth lies between ruin_lower and ruin_upper. A bet that can lose more than one stake is
      approximate: the player is taken to make every raise, even one that the balance would not cover.
    config:
      meta:
        key: [bet_id, bankroll_units, goal_units]
        order_by: game, bet_order, bankroll_units, goal_units
        featured_only: true
    columns:
      - name: expected_rounds
        description: Given for featured bets and solved bets of several payouts, once the risk stage is built.

  - name: session_risk
    description: >
      One row per featured bet, bankroll and session length: the chance of ruin at any time in the session,
      at one unit a round and with no goal. It is approximate where the balance may not cover a raise.
    config:
      materialized: table
      meta: {key: [bet_id, bankroll_units, rounds], order_by: "game, bet_order, bankroll_units, rounds"}

  - name: session_results
    description: >
      One row per featured bet and session length: the true distribution of the total result at one unit a
      round, with no limit on the bankroll. A normal distribution would end outside the band 0.27% of the time.
    config:
      materialized: table
      meta: {key: [bet_id, rounds], order_by: "game, bet_order, rounds"}
    columns:
      - name: method
        description: Here, the two chances and the percentiles.

  - name: martingale_risk
    description: >
      One row per featured bet, bankroll and table limit, for one series that starts at one unit, doubles after
      each loss, and ends at the first win or when the next stake cannot be placed. Doubling changes the shape
      of the losses, never the edge. Bets that can lose more or less than their stake are left out.
    config:
      materialized: table
      meta:
        key: [bet_id, bankroll_units, table_limit_units]
        order_by: game, bet_order, bankroll_units, table_limit_units
    columns:
      - name: house_edge
        description: It is also the series' expected loss per unit wagered.

  - name: house_reserves
    description: >
      One row per featured bet and accepted risk, from the operator's side: the reserve needed to take this bet
      for ever at one unit a round, and the largest stake that the Kelly criterion lets a bank accept.
    config:
      materialized: table
      meta: {key: [bet_id, accepted_risk], order_by: "game, bet_order, accepted_risk desc"}
    columns:
      - name: method
        description: Here, the reserve, which is an upper bound on what is needed.
