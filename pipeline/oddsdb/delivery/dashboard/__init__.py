"""The Superset dashboard: tabs declared in YAML, written as an import bundle."""
