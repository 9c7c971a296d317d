title: Hi-lo
order: 2
text: >-
  **Rounding makes the safe calls the dear ones.** Multipliers are rounded down to the cent, which costs most where they are
  smallest. The charts show one call, with rounding at every call. Choose an RTP to see that setting alone.
charts:
  hilo_edge_by_call:
    title: House edge by the number of ranks that win, at each RTP
    kind: line
    dataset: hilo_calls
    where: rounding = 'per_call'
    by: winning_ranks
    series: rtp_label
    values: {House edge: house_edge}
  hilo_rounding_by_card:
    title: The most that rounding adds to the edge, over the chosen RTPs
    kind: columns
    dataset: hilo_cards
    where: rounding = 'per_call'
    by: card
    values:
      Likelier button: max(likelier_house_edge - (1 - rtp))
      Unlikelier button: max(unlikelier_house_edge - (1 - rtp))
  hilo_buttons:
    title: Every button
    kind: table
    dataset: hilo_buttons
    show: [rtp_label, rounding_label, card, button_label, payout_multiplier, win_probability, house_edge, std_dev]
    width: 12
    height: 70
