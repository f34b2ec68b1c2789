"""Training with no config: the best model that the data and the time allow."""
