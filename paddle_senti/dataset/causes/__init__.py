"""Emotions and their causes: the corpus of Gui et al. in its editions, and users' own files."""
