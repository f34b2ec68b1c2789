"""A transformer on packed pieces: N rows that are windows laid end to end, with no padding."""
