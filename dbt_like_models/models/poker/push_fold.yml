sources:
  - name: push_fold
    schema: raw
    tables: [{name: push_fold_hands}, {name: push_fold_values}]

models:
  - name: poker_push_fold
    description: >
      One row per stack, ante and starting hand: the equilibrium of heads-up hold'em in which the small blind may
      only move all-in or fold. It counts chips, not prizes. A hand can push at one stack, fold at a larger one and
      push again, so do not reduce it to one threshold per hand.
    config:
      materialized: table
      meta: {key: [stack_bb, ante_bb, hand]}

  - name: poker_push_fold_summary
    description: >
      One row per stack and ante of heads-up push or fold: how wide each player plays at equilibrium, and what
      the small blind's seat is worth.
    config:
      materialized: table
      meta: {key: [stack_bb, ante_bb]}
