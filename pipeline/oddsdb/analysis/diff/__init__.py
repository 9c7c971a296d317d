"""The command `diff`: what changed between two databases."""
