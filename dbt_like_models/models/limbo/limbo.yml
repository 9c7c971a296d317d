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
