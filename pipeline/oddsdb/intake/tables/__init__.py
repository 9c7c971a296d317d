"""Files and frames, as rows with roles."""
