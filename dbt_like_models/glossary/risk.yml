bankroll_units: The balance at the start, in stakes.
goal_units: The balance, in stakes, at or above which play stops. It is not the profit.
ruin_probability: The chance that flat stakes of one unit take the balance below one unit before play stops.
ruin_lower: The true chance of ruin is at least this. Equal to ruin_probability where that is exact.
ruin_upper: The true chance of ruin is at most this. Equal to ruin_probability where that is exact.
