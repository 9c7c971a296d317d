"""Judges logs of played rounds against the odds of their bets."""
