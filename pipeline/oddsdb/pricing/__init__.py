"""Turns an id or a file, with the terms in force, into a bet as paid and its metrics."""
