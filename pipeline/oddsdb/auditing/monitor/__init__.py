"""A test of each day's rounds that stays valid however often it is looked at. docs/monitor.md has the method."""
