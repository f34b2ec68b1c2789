"""Users' files, read as streams of rows: one reader for each format."""
