"""Edits a slot's strips to bring its return to a target."""
