"""Reads the rounds of a log."""
