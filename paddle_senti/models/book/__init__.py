"""The three networks of the Paddle book's sentiment chapter."""
