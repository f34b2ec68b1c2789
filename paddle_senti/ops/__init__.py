"""Sequence operations.

Each has one portable form in Paddle operations, which runs on GPUs and is what gets exported. Some
also have a CPU kernel behind the same function. Shapes: B texts, T positions, U distinct words.
"""
