"""The charts of the odds book. Each module lists its own in `CHARTS`, and is found by itself."""
