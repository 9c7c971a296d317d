dealer_hits_soft_17: Whether the dealer draws to a soft 17.
blackjack_pays: The net units that a two-card 21 wins; 1.5 is 3:2 and 1.2 is 6:5.
hole_card: >
  What a dealer's blackjack takes: peek (one stake, as the dealer looks first), lose_all (no hole card; doubles and
  splits too) or lose_original_and_busted (no hole card; busted bets, and one stake for each hand still in play).
double_on: "The hands that may double: any_cards, any_two, 9_to_11 or 10_to_11 (of two cards), or none."
double_after_split: Whether a split hand may double.
max_hands: The most hands that splitting can make; 1 is no splitting, 2 one split, and 4 three.
resplit_aces: Whether aces may be split again.
hit_split_aces: Whether split aces are played like other hands. If not, each gets one card.
late_surrender: Whether the first two cards may be given up for half the stake, unless the dealer has a blackjack.
twenty_one_wins: Whether a player's 21 always wins, and a blackjack beats the dealer's.
pays_bonuses: Whether 6-7-8, 7-7-7 and a 21 of five or more cards win 3:2, 2:1 or 3:1, unless doubled.
super_bonus_units: The net units that an unsplit, undoubled, suited 7-7-7 wins against a seven. 0 if there is no such prize.
double_rescue: Whether a doubled hand that has not bust may be given up for the original stake.
doubled_ace_is_one: Whether the aces that a hand holds before a double count as one.
upcard: "The dealer's open card: 2 to 9, T for any ten-valued card, or A."
player_cards: The player's first two cards by value, such as T6, A7 or 88.
player_suits: "Where a bonus depends on them, the suits of the two cards: mixed, suited (not spades) or spades. Else any."
player_hand: The row of a strategy chart, such as hard_16, soft_18 or pair_8; or blackjack.
best_action: "The action with the highest value: stand, hit, double, split or surrender."
best_ev_units: The expected net units of the round under the best action.
stand_ev_units: The expected net units of the round if the player stands.
hit_ev_units: The expected net units of the round if the player hits. NULL if that is not allowed.
double_ev_units: The expected net units of the round if the player doubles. NULL if that is not allowed.
split_ev_units: The expected net units of all hands together if the player splits. NULL if that is not allowed.
surrender_ev_units: The expected net units of the round if the player surrenders. NULL if that is not allowed.
split_to_hands: The number of hands up to which the best play resplits. NULL if it does not split.
exceptions: "The two-card hands of this cell whose best action differs, such as T2: hit. NULL if there is none."
later_actions: >
  How the best action for the same total changes as the hand grows. "3: stand; 5: hit" is stand with three or
  four cards, and hit with five or more. NULL if it never changes, and for pairs.
doubled_total: The hand's total after the card that it doubled for, up to 18. 16 stands for 16 or less.
should_rescue: Whether giving the doubled hand up is worth more than standing.
cell_order: The cell's place in the chart, row by row. For sorting only.
upcard_order: The upcard's place in the chart, from 1 for a 2 to 10 for an ace. For sorting only.
dealer_result: "How the dealer's hand ends: 17 to 21, blackjack or bust."
no_blackjack_probability: The chance of this row's event, given that the dealer has no blackjack.
rule: The name of a rule, which is a column of blackjack_rules.
rule_value: The rule's value in the rule set, as text.
changed_value: The rule's value after the change, as text.
changed_house_edge: The house edge after the change.
house_edge_change: The change's effect on the house edge. Below 0 it favours the player.
higher_rank: The rank of the higher of the player's two cards, from 2 to 14. A jack is 11 and an ace 14.
lower_rank: The rank of the lower of the player's two cards, from 2 to 14.
upcard_rank: The rank of the dealer's open card, from 2 to 14.
player_suit_match: "How the player's two cards match: suited, same_colour (in two suits) or mixed."
upcard_suit_match: >
  Which of the player's cards have the upcard's suit: both, higher, lower or neither. One card of a pair counts as higher.
first_cards: The ranks of the player's cards and the upcard, such as K9 v T.
three_card_hand: >
  The three cards as a poker hand: suited_trips, straight_flush, three_of_a_kind, straight, flush, pair or high_card.
  A pair in a flush counts as the flush.
_display:
  sorted_by: {player_hand: cell_order, player_cards: cell_order, upcard: cell_order}
