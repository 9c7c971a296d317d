is_upcard_matched: Whether the player holds a card of the upcard's rank.
raise_in_suit: >
  Where the choice depends on the suits: raise if the ranks that the player holds in the upcard's suit are exactly one of
  these sets, such as AK8 AJ, and else fold. The word none is the empty set. NULL where the suits do not matter.
raise_ev_units: The expected net units of the round if the player raises.
weakest_raise: The weakest hand to raise, as a card prints it, such as A-K-J-8-3 or Any pair.
threshold_house_edge: The house edge per ante of a player who follows all the thresholds. It is the same in every row.
