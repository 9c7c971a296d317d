"""Whether payouts are possible, and their total likely."""
