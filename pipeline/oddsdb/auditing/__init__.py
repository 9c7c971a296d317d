"""Whether a total payout is one that an honest game produces. Nothing here opens a file or knows a game."""
