paytable_label: The paytable as players name it, such as 9/6 for the pays of a full house and a flush.
wild_cards: Which cards are wild, which is none, deuces or joker.
hand_covariance: The covariance of the net_units of two video poker hands that are drawn to the same deal.
favours_player: Whether the return_to_player is over 100%, so that the house_edge is negative.
lifetime_bankroll_units: >
  The bankroll, in stakes, that keeps the chance of ever being ruined to 1% under perfect play. It is the least such,
  or up to one more if pays are not whole. NULL unless the bet favours the player, since ruin is then certain.
final_hand: The paytable's hand that is held after the draw, such as full_house, or nothing.
final_hand_label: The final hand as a reader writes it, such as Four 2s to 4s.
final_hand_order: The final hand's place on its paytable, from 1 for the best paid.
hands_per_deal: How many hands are drawn to one deal.
deal_variance: The variance of the total result of all hands of one deal, at one unit a hand.
deal_std_dev: The square root of deal_variance.
variance_per_hand: The deal_variance divided by hands_per_deal, which is how multi-hand variance is usually quoted.
