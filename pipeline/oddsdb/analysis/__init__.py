"""Questions answered on demand, for any bet id or file, outside the build."""
