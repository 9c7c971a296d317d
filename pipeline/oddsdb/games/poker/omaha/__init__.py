"""Omaha high: four hole cards, of which exactly two play with exactly three of the board."""
