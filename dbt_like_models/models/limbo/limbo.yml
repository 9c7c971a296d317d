sources:
  - name: limbo
    schema: raw
    tables: [{name: limbo_settings}]

models:
  - name: limbo_targets
    description: >
      One row per setting and limbo target, from 1.01 to 10000.00 in hundredths. The bet wins with chance
      rtp / target and pays the target, so the edge is the same at every target and only the spread grows.
    config:
      materialized: table
      meta: {key: [rtp, target]}

  - name: limbo_outcome_bands
    description: >
      One row per setting and band: where the drawn multiplier lands, whatever the target. The bands of a
      setting sum to 1. No target wins on 1.00.
    config:
      materialized: table
      meta: {key: [rtp, lowest_multiplier]}
    columns:
      - name: at_least_probability
        description: Here, of lowest_multiplier or more.

  - name: limbo_hit_chances
    description: >
      One row per setting, featured target and number of rounds: how likely a drought is, and how long the
      wait. Rounds are independent, so a drought makes no win due.
    config:
      materialized: table
      meta: {key: [rtp, target, rounds]}
