"""The analyzer, and what it sums up from a file of reviews."""
