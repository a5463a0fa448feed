"""Measures how often `research` answers questions on Debian's manuals."""
