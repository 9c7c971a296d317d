sources:
  - name: lotto
    schema: raw
    tables: [{name: lotto_counts}]

models:
  - name: lotto_matches
    description: >
      One row per lotto format and possible result of one ticket, counted exactly. The rows of a format sum
      to 1. For a prize that ignores the bonus ball, read any_bonus_one_in. Prizes come from pools, so there
      is no payout or edge here.
    config:
      materialized: table
      meta: {key: [draw_format, matches, bonus_matches]}
    columns:
      - name: probability
        description: Here, of exactly these matches and exactly these bonus matches.
