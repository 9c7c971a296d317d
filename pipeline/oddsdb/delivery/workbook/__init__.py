"""Odds sheets as an xlsx workbook."""
