"""Shortens a long list of payouts, and keeps its chance, mean and variance."""
