sources:
  - name: scenarios
    schema: raw
    tables: [{name: scenarios}]

models:
  - name: bet_walks
    description: What the ruin formulas need to know of each bet.
    config: {schema: raw}

  - name: ruin_bounds
    description: Ruin by closed form or martingale bounds, for every bet and scenario, unrounded.
    config: {schema: raw}

  - name: risk_of_ruin
    description: >
      One row per bet and scenario: the chance that flat stakes of one unit take the balance below one unit
      before it reaches the goal. Where method is bounded, the truth lies between ruin_lower and ruin_upper,
      and ruin_probability is only an estimate.
    config:
      meta:
        key: [bet_id, bankroll_units, goal_units]
        order_by: game, bet_order, bankroll_units, goal_units
        featured_only: true
