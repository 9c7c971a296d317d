# The names that the strategies of the carnival games share.
cards_seen: How many cards the player has seen when the choice is made.
seen_ranks: The ranks of the cards that the player has seen, from the ace down, such as Q64.
is_one_suit: Whether the cards seen are all of one suit.
holding: What the cards seen make so far, such as straight, low_pair or jacks_or_better; else high_card, suited or unsuited.
seen_order: The place of the cards seen among those of as many cards, from the highest. For sorting only.
best_choice: >
  The choice with the highest expected net units, such as play, ride, raise_3x or war. Among choices of equal value it is
  the one that wagers most.
fold_ev_units: The net units of the round if the player folds.
