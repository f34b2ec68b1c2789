"""Numba kernels for the operations, and their bridge to Paddle."""
