"""Tokens with offsets, and vocabularies."""
