title: Limbo
order: 3
text: >-
  **A higher target buys a longer wait, not a better return.** A round wins if the drawn multiplier reaches the target. The
  chance of that is the RTP divided by the target. A win is never certain: a chance shown as 99.999999% is that or more.
  The charts are empty if you choose an RTP at which limbo is not built.
charts:
  limbo_chance:
    title: Chance of a win in 100 rounds, by target and RTP
    kind: line
    dataset: limbo_hit_chances
    where: rounds = 100
    by: target
    series: rtp_label
    values: {At least one win: at_least_one_win_probability}
    up_to: 1
  limbo_wait:
    title: Expected rounds until a win, by target and RTP (log scale)
    kind: line
    dataset: limbo_hit_chances
    by: target
    series: rtp_label
    values: {Expected rounds: expected_wait_rounds}
    log: true
  limbo_targets:
    title: Rounds needed for a 50%, 95% or 99% chance of a win
    kind: table
    dataset: limbo_hit_chances
    where: rounds = 100
    show: [rtp_label, target, win_probability, rounds_for_50, rounds_for_95, rounds_for_99]
    search: concat('limbo x', target)
    height: 72
  limbo_bands:
    title: Where the drawn multiplier lands
    kind: table
    dataset: limbo_outcome_bands
    show: [rtp_label, band, probability, one_in]
    search: band
    height: 72
