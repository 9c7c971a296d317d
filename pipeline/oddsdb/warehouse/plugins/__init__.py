"""Finds the games, ours and a user's."""
