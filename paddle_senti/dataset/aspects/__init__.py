"""Texts with aspect terms: one reader for each format, and the built-in corpora."""
