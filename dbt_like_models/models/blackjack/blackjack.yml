sources:
  - name: blackjack
    schema: raw
    tables:
      - {name: blackjack_rule_sets}
      - {name: blackjack_decisions}
      - {name: blackjack_later_decisions}
      - {name: blackjack_doubled_hands}
      - {name: blackjack_dealer_results}
      - {name: blackjack_changes}
      - {name: blackjack_starts}

models:
  - name: blackjack_rules
    description: >
      One row per rule set of blackjack, Spanish 21 or Pontoon, with its edge off the top of a fresh shoe under
      composition-dependent play and without insurance. Calculators that assume a cut card, or play by
      totals alone, show a little more.
    config:
      materialized: table
      meta: {key: [bet_id], order_by: bet_order}
    columns:
      - name: variant
        description: >
          Here, the kind of twenty-one: blackjack, or spanish_21 or pontoon, whose decks have 48 cards and no pip tens.
      - name: method
        description: Here, approximate where a finite shoe's split hands are taken as independent. That spares the edge.

  - name: blackjack_deals
    description: Each two-card hand against each upcard, with its place in the chart.
    config: {schema: raw}

  - name: blackjack_strategy
    description: >
      One row per rule set and cell of the basic-strategy chart: the best action for the first two cards, and the
      value of each. Values average the cell's compositions, assume the best play afterwards, and where the
      dealer peeks are given that there was no blackjack.
    config:
      materialized: table
      meta: {key: [bet_id, player_hand, upcard], order_by: "bet_order, cell_order"}
    columns:
      - name: probability
        description: Here, of being dealt this hand against this upcard.

  - name: blackjack_hands
    description: >
      One row per rule set, first two cards and upcard: the composition-dependent play behind the edge. Where the
      dealer peeks, values are given that there was no blackjack.
    config:
      materialized: table
      meta:
        key: [bet_id, player_cards, player_suits, upcard]
        order_by: "bet_order, cell_order, player_cards, player_suits"
    columns:
      - name: probability
        description: Here, of being dealt these cards against this upcard.

  - name: blackjack_rescues
    description: >
      One row per rule set with double_rescue, doubled total and upcard: whether to give the hand up for the original
      stake. Values average the unsplit hands that the best play doubles, or where there is none, those that it might.
    config:
      materialized: table
      meta:
        key: [bet_id, doubled_total, upcard]
        order_by: "bet_order, doubled_total, instr('23456789TA', upcard)"
    columns:
      - name: stand_ev_units
        description: Here, on the doubled stake, and given that a peek found no blackjack. A rescue is worth -1.

  - name: blackjack_dealer_totals
    description: >
      One row per rule set, upcard and way in which the dealer's hand ends, with only the upcard out of the shoe.
      The dealer always plays the hand out.
    config:
      materialized: table
      meta:
        key: [bet_id, upcard, dealer_result]
        order_by: "bet_order, instr('23456789TA', upcard), dealer_result"

  - name: blackjack_rule_effects
    description: >
      One row per rule set in the setting effects_of and change of a single rule, each solved anew with its own best
      play. Effects do not add up exactly. A rule that a change leaves without meaning goes with it.
    config:
      materialized: table
      meta: {key: [bet_id, rule, changed_value], order_by: "bet_order, house_edge_change, rule, changed_value"}

  - name: blackjack_first_cards
    description: >
      One row per shoe of 1 to 8 decks and first three cards, the player's two and the upcard, up to suits. Join a
      paytable to it to price a side bet. The probabilities of one shoe sum to 1, so filter or group by decks.
    config:
      materialized: table
      meta: {key: [decks, higher_rank, lower_rank, upcard_rank, player_suit_match, upcard_suit_match]}
    columns:
      - name: deals
        description: Here, ordered deals of three cards.
