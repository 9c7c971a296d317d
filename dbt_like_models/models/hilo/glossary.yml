rounding: >
  The hi-lo rounding rule. per_call floors each step and the payout to 2 decimals; once keeps the steps
  exact and floors the payout to 4 decimals; unrounded floors nothing. All three charge the rtp once a run:
  per_call is about rounding, and is no edge per call. That is compounding, which floors nothing.
card_rank: The rank of the hi-lo table card, from 1 (ace) to 13 (king).
card: "The hi-lo table card: A, 2 to 10, J, Q or K."
button: >
  The hi-lo call: higher_or_same, lower_or_same or same. On an ace or a king only same wins on an equal card.
winning_ranks: On how many of the 13 ranks the call is right.
step_multiplier: What a right call multiplies the run by, before the rtp is charged.
step_floor_cost: The share of the fair multiplier that flooring the step takes; 0 under the once rule.
payout_floor_cost: The share of step_multiplier × rtp that flooring the payout takes.
first_call_multiplier: What the button shows on a run's first call, when the rtp is charged.
later_call_multiplier: What the button shows on any later call; the step, floored to the rule's decimals.
likelier_button: The card's button with more winning ranks. On a 7 they are alike, and this is higher_or_same.
likelier_winning_ranks: The winning_ranks of the likelier button.
likelier_hit_probability: The hit_probability of the likelier button.
likelier_payout_multiplier: The payout_multiplier of the likelier button.
likelier_house_edge: The house_edge of the likelier button.
unlikelier_button: The card's other button.
unlikelier_winning_ranks: The winning_ranks of the unlikelier button.
unlikelier_hit_probability: The hit_probability of the unlikelier button.
unlikelier_payout_multiplier: The payout_multiplier of the unlikelier button.
unlikelier_house_edge: The house_edge of the unlikelier button.
cheaper_side: "Which button has the lower edge for one call: likelier, unlikelier or equal."
calls: How many hi-lo calls are made before cashing out.
expected_skips: The mean number of skips in a run whose calls are all right, to reach cards that offer the call.
expected_skips_per_attempt: The mean number of skips over all runs, those that end early included.
skips_suffice_probability: >
  The chance that a run whose calls are all right needs no more than the 52 skips that the once engine allows.
strategy: >
  Which hi-lo button is pressed on each card: the cheaper or dearer by single-call edge, the likelier,
  the unlikelier, or a random one. Buttons that rank equal are chosen 50/50.
route: The winning ranks of each call in turn, such as 12-10-9. Their order does not change the odds.
safe_ladder_calls: The calls that the 12-rank button alone needs to reach the target. NULL if 100 are too few.
safe_ladder_win_probability: The win_probability of that ladder. NULL if 100 calls are too few.
_display:
  formats: {"0.0000%": ["*_floor_cost"], "#,##0.00##": ["expected_skips*"]}
  sorted_by: {card: card_rank}
