sources:
  - name: mississippi_stud
    schema: raw
    tables: [{name: mississippi_stud_wagers}, {name: mississippi_stud_choices}]

models:
  - name: mississippi_stud_bets
    description: >
      One row for Mississippi Stud under the best play, with its edge per ante and per unit wagered.
    config:
      materialized: table
      meta: {key: [bet_id], order_by: bet_order}

  - name: mississippi_stud_strategy
    description: >
      One row per hand of two to four cards and amount wagered so far, with the value of each choice. Look up both, since
      a fold costs more the more has been wagered.
    config:
      materialized: table
      meta: {key: [seen_ranks, is_one_suit, wagered_units], order_by: "cards_seen, seen_order, wagered_units"}
    columns:
      - name: probability
        description: Here, that a round under the best play comes to this choice. 0 if only other play leads to it.
