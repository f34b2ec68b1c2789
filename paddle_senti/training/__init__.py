"""The one training loop, with its checkpoints, logs and workers."""
