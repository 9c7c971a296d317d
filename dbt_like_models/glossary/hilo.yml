rounding: >
  The hi-lo rounding rule. per_call floors each step and the payout to 2 decimals; once keeps the steps
  exact and floors the payout to 4 decimals.
card_rank: The rank of the hi-lo table card, from 1 (ace) to 13 (king).
card: "The hi-lo table card: A, 2 to 10, J, Q or K."
button: >
  The hi-lo call: higher_or_same, lower_or_same or same. On an ace or a king only same wins on an equal card.
winning_ranks: On how many of the 13 ranks the call is right.
step_multiplier: What a right call multiplies the run by, before the rtp is charged.
