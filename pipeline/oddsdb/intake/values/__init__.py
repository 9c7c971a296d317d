"""Numbers, dates and payouts as people write them."""
