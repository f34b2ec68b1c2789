"""Featurizers: fitted on training texts, saved with the model, and shared by training and prediction."""
