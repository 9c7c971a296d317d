"""Recomputes rounds from their seeds."""
