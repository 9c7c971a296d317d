"""A bankroll as a random walk: ruin, goals, wagering and reserves."""
