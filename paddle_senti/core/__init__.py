"""Plumbing that every part uses: errors, atomic files, the disk cache, progress, threads and Paddle's quirks."""
