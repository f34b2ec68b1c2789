"""The report and the HTTP service."""
