"""Our own small networks, one for each task."""
