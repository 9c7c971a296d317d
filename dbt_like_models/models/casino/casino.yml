sources:
  - name: casino
    schema: raw
    tables:
      - {name: roulette_wagers}
      - {name: dice_wagers}
      - {name: dice_ways}
      - {name: craps_wagers}
      - {name: baccarat_wagers}

models:
  - name: decided_bets
    description: The unrounded edge of each bet, with and without its pushes.
    config: {schema: raw}

  - name: roulette_bets
    description: >
      One row per wheel and kind of roulette bet. Bets of one kind have the same odds wherever they lie.
      A called bet, such as voisins, spreads one stake over several chips.
    config:
      materialized: table
      meta: {key: [wheel, wager], order_by: bet_order}

  - name: dice_totals
    description: One row per number of six-sided dice, from one to three, and total that they can show.
    config:
      materialized: table
      meta: {key: [dice, total]}

  - name: dice_rolls
    description: >
      One row per setting and mark of roll-under dice. A win pays rtp / chance floored to two decimals, so
      the true return lies below the setting at most marks. Marks that would pay less than 1.01 are not offered.
    config:
      materialized: table
      meta: {key: [rtp, roll_under]}

  - name: craps_bets
    description: >
      One row per craps bet, played until it wins, loses or pushes, with its edge on each customary base.
      Odds leave the expected loss, and so house_edge, unchanged: they only spread it over more money.
    config:
      materialized: table
      meta: {key: [wager], order_by: bet_order}

  - name: baccarat_bets
    description: >
      One row per shoe and baccarat bet, for a coup off the top of a fresh shoe. The player pair and the
      banker pair have the same odds, and are the one wager pair.
    config:
      materialized: table
      meta: {key: [decks, wager], order_by: bet_order}
    columns:
      - name: combinations
        description: Here, the deals on which the bet wins.
