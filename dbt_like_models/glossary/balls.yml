draw_format: A keno or lotto format in words, such as 20 of 80 or 5 of 69 + 1 of 26.
balls: The number of balls in the main drum.
draws: The number of balls that one game draws from the main drum, bonus balls not counted.
picks: The number of spots that the player marks on a keno ticket.
catches: How many of the player's picks are drawn.
return_contribution: >
  The chance of this row times its payout_multiplier. The rows of a bet add up to its return_to_player.
  NULL without a payout.
bonus_draws: The number of bonus balls drawn after the main ones; 0 if there is none.
second_drum_balls: The number of balls in the bonus balls' own drum; 0 if the format has one drum.
matches: How many of the main balls drawn are on the lotto ticket.
bonus_matches: How many of the bonus balls drawn are on the lotto ticket.
tickets: How many of all different lotto tickets have this result in any one draw.
any_bonus_probability: The chance of exactly this many main matches, whatever the bonus balls do.
any_bonus_one_in: The reciprocal of any_bonus_probability.
pattern: >
  What a bingo card must have marked: line (any of 5 rows, 5 columns and 2 diagonals), corners (all four) or
  blackout (all 24 numbers).
balls_drawn: The number of bingo balls called so far.
cumulative_probability_fraction: The exact cumulative_probability as text, in lowest terms.
cumulative_one_in: The reciprocal of cumulative_probability. NULL where that is 0.
fewest_balls_drawn: The earliest call that can complete the pattern.
median_balls_drawn: The first call by which one card has the pattern with a chance of 50% or more.
mean_balls_drawn: The mean number of calls that one card needs for the pattern.
most_balls_drawn: The latest call that can complete the pattern.
bingo_players: The number of players in a bingo game, the buyer of bingo_cards included.
bingo_cards: The number of bingo cards that one player buys in all.
one_game_probability: >
  The chance of winning with all the cards in one game, m / (m + n - 1) for m cards and n players. It is also
  the expected share of the pot where winners split it.
separate_games_probability: >
  The chance of one win or more with one card in each of m games of n players, 1 - (1 - 1/n)^m. Separate games
  have separate calls; the formula does not hold for cards in one game.
