"""Stages, loading, the model runner, checks and the safe swap."""
