"""The SQL side: models, macros, checks and their descriptions."""
