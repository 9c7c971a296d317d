"""The settings file, `--set`, and a new project's files."""
