sources:
  - name: baccarat
    schema: raw
    tables: [{name: baccarat_wagers}, {name: baccarat_coup_counts}]

models:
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
      - name: payout_multiplier
        description: NULL for Dragon Bonus, which has several prizes.

  - name: baccarat_coups
    description: >
      One row per shoe and way in which a coup can end, off the top of a fresh shoe. Join a paytable to it to price a
      side bet. The probabilities of one shoe sum to 1, so filter or group by decks.
    config:
      materialized: table
      meta:
        key: [decks, player_total, banker_total, player_card_count, banker_card_count, is_player_pair, is_banker_pair]
