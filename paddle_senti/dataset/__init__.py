"""Corpora and users' files, read into plain examples."""

from paddle_senti.dataset import imdb

__all__ = ["imdb"]
