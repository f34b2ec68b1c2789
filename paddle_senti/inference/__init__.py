"""Export, prediction and bulk scoring."""
