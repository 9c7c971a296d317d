sources:
  - name: matchups
    schema: raw
    tables: [{name: poker_showdowns}, {name: poker_terms}, {name: poker_spellings}]

models:
  - name: poker_combo_matchups
    description: >
      One row per ordered pair of hold'em combos that share no card, 1,624,350 in all: how the hero fares all-in
      before the flop, over all 1,712,304 boards.
    config:
      meta: {key: [hero_combo, villain_combo]}

  - name: poker_matchups
    description: >
      One row per ordered pair of starting-hand classes, 169 × 169, with the boards summed over all their combo
      pairs. To combine rows, sum the counts: a plain average of equity ignores card removal.
    config:
      materialized: table
      meta: {key: [hero, villain]}

  - name: poker_range_terms
    description: >
      One row per term of range notation and combo in it. The command line and the macros read ranges by this list.
      A plus raises only the kicker, so T9s+ is T9s alone.
    config:
      meta: {key: [term, combo]}
