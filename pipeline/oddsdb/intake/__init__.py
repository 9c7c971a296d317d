"""Users' files and typed values, turned into typed records."""
