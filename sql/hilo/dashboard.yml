title: Hi-lo
order: 2
text: >-
  **Rounding makes the safe calls the dear ones.** Multipliers are rounded down to the cent, which costs most where they are
  smallest. "Per call" rounds each call's multiplier and the payout. "Once" rounds only the payout, to four decimals. A tie wins
  both calls on 2 to queen, but on an ace or a king it wins only the call of same. The two charts show a single call, rounded per call.
  Choose an RTP to see that setting alone.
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
    # Float noise below zero would give the axis a negative part.
    values:
      Likelier button: greatest(max(likelier_house_edge - (1 - rtp)), 0)
      Unlikelier button: greatest(max(unlikelier_house_edge - (1 - rtp)), 0)
  hilo_buttons:
    title: Every button
    kind: table
    dataset: hilo_buttons
    show: [rtp_label, rounding_label, card, button_label, payout_multiplier, win_probability, house_edge, std_dev]
    # "Hi-lo lower or same on king" is also found as "hi-lo king lower".
    search: concat(full_name, '; ', regexp_replace(full_name, ' (.*) on ([a-z0-9]+).*', ' \2 \1'))
    width: 12
    height: 70
