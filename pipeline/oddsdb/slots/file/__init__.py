"""Reads a slot's file and its reel strips."""
