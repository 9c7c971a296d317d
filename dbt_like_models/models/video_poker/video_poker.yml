sources:
  - name: video_poker
    schema: raw
    tables: [{name: video_poker_machines}, {name: video_poker_finals}]

models:
  - name: video_poker_paytables
    description: >
      One row per video poker game and paytable. The figures assume perfect play and the royal flush as it is paid for
      five coins. A few paytables then return over 100%; any mistake lowers the return.
    config:
      materialized: table
      meta: {key: [bet_id], order_by: bet_order}

  - name: video_poker_hands
    description: >
      One row per video poker paytable and final hand, after the draw and under best play. Of holds with equal
      return, the one with the lower variance is played.
    config:
      materialized: table
      meta: {key: [bet_id, final_hand], order_by: "bet_order, final_hand_order"}
    columns:
      - name: payout_multiplier
        description: Here 0 for a hand that loses.
      - name: deals
        description: Here, deals with their draws, weighted so that every deal counts alike whatever is held.
      - name: one_in
        description: NULL if best play never ends on the hand.

  - name: video_poker_multi_hand
    description: >
      One row per video poker paytable and number of hands played from one deal, at one unit a hand. Each hand draws
      from its own copy of the remaining deck. The return is that of one hand, but the hands win and lose together.
    config:
      materialized: table
      meta: {key: [bet_id, hands_per_deal], order_by: "bet_order, hands_per_deal"}
