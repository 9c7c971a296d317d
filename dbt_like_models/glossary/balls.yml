draw_format: A keno or lotto format in words, such as 20 of 80 or 5 of 69 + 1 of 26.
balls: The number of balls in the main drum.
draws: The number of balls that one game draws from the main drum, bonus balls not counted.
picks: The number of spots that the player marks on a keno ticket.
catches: How many of the player's picks are drawn.
return_contribution: >
  The chance of this row times its payout_multiplier. The rows of a bet add up to its return_to_player.
  NULL without a payout.
