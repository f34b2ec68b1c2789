"""The front page's files: kept, previewed, analysed, corrected, learnt from and deleted."""
