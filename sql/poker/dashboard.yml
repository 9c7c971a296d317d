title: Poker
order: 5
text: >-
  **Hold'em, counted exactly.** Equity is a hand's share of the pot at showdown, with ties split. Poker has no house edge or
  RTP here, so the filters leave this tab alone.
charts:
  poker_hands:
    title: Best five-card hand from seven cards
    kind: bars
    dataset: poker_hand_frequencies
    where: cards = 7
    by: category_label
    values: {Chance: probability}
    format: .3p
  poker_outs:
    title: Chance of hitting an out after the flop
    kind: line
    dataset: poker_outs
    by: outs
    values: {By the turn: flop_to_turn_probability, By the river: flop_to_river_probability, Rule of 4: rule_of_4}
  poker_best_hands:
    title: The 15 best starting hands, by equity against a random hand
    kind: bars
    dataset: poker_starting_hands
    where: equity_rank <= 15
    by: hand
    values: {Equity: equity_vs_random}
    format: .1%
    sort: equity_rank
    height: 60
  poker_starting_hands:
    title: All 169 starting hands
    kind: table
    dataset: poker_starting_hands
    show: [equity_rank, hand, combos, probability, equity_vs_random]
    height: 60
