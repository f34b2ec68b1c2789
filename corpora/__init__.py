"""Public sets, rewritten as documents. `python -m corpora --help` says how to run it."""
