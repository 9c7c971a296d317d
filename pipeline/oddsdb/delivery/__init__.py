"""Getting the odds out of the database."""
