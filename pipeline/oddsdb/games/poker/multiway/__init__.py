"""Each class of starting hand, all-in against several random hands."""
