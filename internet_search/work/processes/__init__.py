"""Worker processes, for work that must be stopped at a deadline or may use up memory."""
