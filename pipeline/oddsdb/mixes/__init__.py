"""What a mix of bets should win for the house, and whether it did."""
