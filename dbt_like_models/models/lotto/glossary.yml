bonus_draws: The number of bonus balls drawn after the main ones; 0 if there is none.
second_drum_balls: The number of balls in the bonus balls' own drum; 0 if the format has one drum.
matches: How many of the main balls drawn are on the lotto ticket.
bonus_matches: How many of the bonus balls drawn are on the lotto ticket.
tickets: How many of all different lotto tickets have this result in any one draw.
any_bonus_probability: The chance of exactly this many main matches, whatever the bonus balls do.
any_bonus_one_in: The reciprocal of any_bonus_probability.
_display:
  summable: [tickets]
