"""The model folder, run folders, and models saved by Fluid."""
