"""Read-only questions to a built database."""
