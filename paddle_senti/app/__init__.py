"""The analyzer, its report, the HTTP service and the command line."""
