event: >
  What the hand has on the flop. One of the ten categories, or: flush_draw (exactly four of a suit, with a hole card),
  backdoor_flush_draw (exactly three, likewise), open_ender (four ranks in a row that either end completes),
  double_gutshot (two ranks complete a straight otherwise), gutshot (exactly one rank does; no straight draw
  counts once a straight or better is made), flush_and_straight_draw (a flush draw and any of those three),
  hole_card_paired (the flop holds a rank of an unpaired hand), top_pair (just one pair, of a hole card and the
  flop's highest), pocket_pair_hit (the flop holds the pair's rank, for a set or better), overpair (every flop card is
  below the pocket pair), overcard_to_pair (some flop card is above it).
is_made_category: Whether the event is one of the ten categories, which sum to 1.
event_order: The event's place, categories first. For sorting only.
flops: How many of the equally likely flops this row stands for.
boards: How many of the equally likely five-card boards this row stands for.
flop: Three cards, highest first, that stand for every flop differing from them by a swap of suits.
suit_pattern: "The flop's suits: rainbow (three), two_tone (two) or monotone (one)."
pairing: "The flop's ranks: unpaired, paired (exactly a pair) or trips."
top_rank: The rank of the flop's highest card.
is_straight_possible: Whether some hand has a straight on this flop.
flop_order: The flop's place from the highest ranks down. For sorting only.
outs: The number of unseen cards that make the hand.
flop_to_turn_probability: The chance that the turn is an out, among 47 unseen cards.
turn_to_river_probability: The chance that the river is an out, among 46 unseen cards.
flop_to_river_probability: The chance that the turn or the river is an out, seen from the flop.
rule_of_2: The estimate for one card to come, 2% for each out.
rule_of_4: The estimate for two cards to come, 4% for each out.
rule_of_2_flop_error: rule_of_2 less flop_to_turn_probability.
rule_of_2_turn_error: rule_of_2 less turn_to_river_probability.
rule_of_4_error: rule_of_4 less flop_to_river_probability.
