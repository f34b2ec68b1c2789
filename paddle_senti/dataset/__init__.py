"""Corpora and users' files, read into documents."""

from paddle_senti.dataset import imdb

__all__ = ["imdb"]
