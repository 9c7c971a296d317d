"""The page of `audit --report`."""
