"""Measures the speed budgets as ratios within one run. Run with `make bench`."""
