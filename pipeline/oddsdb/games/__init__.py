"""The rules of the games. Each module lists its stages in `STAGES`, and never opens a database."""
