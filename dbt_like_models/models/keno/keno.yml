sources:
  - name: keno
    schema: raw
    tables: [{name: keno_chances}, {name: keno_wagers}]

models:
  - name: keno_catches
    description: >
      One row per keno format, number of picks and possible number of catches, counted exactly. The chances
      hold in every casino. The payouts are an example of our own, unless the settings replace them.
    config:
      materialized: table
      meta: {key: [balls, draws, picks, catches]}
    columns:
      - name: probability
        description: Here, of exactly this many catches.
      - name: bet_id
        description: NULL if no catch of this ticket has a payout.
      - name: payout_multiplier
        description: Here 0 for a catch that loses, and NULL where bet_id is.

  - name: keno_bets
    description: >
      One row per keno format and number of picks that has a payout. The packaged paytable is an example of
      our own, so these edges are no casino's unless the settings give its payouts.
    config:
      materialized: table
      meta: {key: [balls, draws, picks]}
