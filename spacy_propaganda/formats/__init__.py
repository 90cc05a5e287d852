"""Articles in, results out."""
