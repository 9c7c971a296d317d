"""Copies tables and views to PostgreSQL or SQLite."""
