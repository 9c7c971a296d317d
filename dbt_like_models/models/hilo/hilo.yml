sources:
  - name: hilo
    schema: raw
    tables: [{name: hilo_buttons}]

models:
  - name: hilo_buttons
    description: >
      One row per rounding rule, setting, table card and button: the price of one hi-lo call that is cashed
      out at once. At low settings a right call can pay only the stake, or less: a hit, but no win.
    config:
      materialized: table
      meta: {key: [rounding, rtp, card_rank, button], order_by: "rounding desc, rtp, card_rank, button"}
    columns:
      - name: bet_id
        data_tests:
          - unique
          - relationships: {arguments: {to: ref('bets'), field: bet_id}}
      - name: rounding
        data_tests:
          - accepted_values: {arguments: {values: [per_call, once]}}
      - name: button
        data_tests:
          - accepted_values: {arguments: {values: [higher_or_same, lower_or_same, same]}}
