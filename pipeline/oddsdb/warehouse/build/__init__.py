"""Plans a build, runs its stages and swaps the file into place."""
