"""Odds sheets as CSV and Parquet, and the cards for a wall."""
