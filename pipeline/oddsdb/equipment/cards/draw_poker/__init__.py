"""Five-card draw against a paytable: what the video poker game and the reader of a user's paytable share."""
