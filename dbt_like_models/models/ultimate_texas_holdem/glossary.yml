raise_4x_ev_units: The expected net units of the round after a play bet of four antes before the flop.
check_ev_units: The expected net units of the round if the player checks, with the best play from there on.
play_bet_units: The play bet with which the round ends, in antes. 0 for a fold.
play_bet_label: The play bet and when it is made, as a reader writes it, such as 2x on the flop.
