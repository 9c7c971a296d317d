"""What the games' pages of the odds book have in common."""
