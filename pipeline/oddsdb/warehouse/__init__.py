"""Settings, finding games, building the database, and reading it."""
