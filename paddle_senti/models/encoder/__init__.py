"""Networks on a pretrained transformer."""
