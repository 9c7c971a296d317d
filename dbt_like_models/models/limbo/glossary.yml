band: A range of the drawn multiplier, for labels.
lowest_multiplier: The lowest drawn multiplier in the band.
highest_multiplier: The highest drawn multiplier in the band. Anything drawn above 10000 shows as 10000.
median_multiplier: The highest multiplier that at least half of all rounds reach.
no_win_probability: The chance of no win in these rounds.
one_win_probability: The chance of exactly one win in these rounds.
two_wins_probability: The chance of exactly two wins in these rounds.
at_least_one_win_probability: The chance of one win or more in these rounds.
expected_wait_rounds: The mean number of rounds up to and including the first win.
rounds_for_50: The fewest rounds that bring at least one win with a chance of 50% or more.
rounds_for_95: The fewest rounds that bring at least one win with a chance of 95% or more.
rounds_for_99: The fewest rounds that bring at least one win with a chance of 99% or more.
_display:
  sorted_by: {band: lowest_multiplier}
