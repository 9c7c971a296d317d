player_total: The final total of baccarat's player hand, from 0 to 9.
banker_total: The final total of the banker's hand, from 0 to 9.
player_card_count: How many cards the player hand took, 2 or 3.
banker_card_count: How many cards the banker's hand took, 2 or 3.
is_player_pair: Whether the player hand's first two cards are of one rank. A ten and a king are not.
is_banker_pair: Whether the banker's first two cards are of one rank.
winner: "The hand with the higher total: player, banker or tie."
is_natural: Whether the first two cards of either hand made 8 or 9.
