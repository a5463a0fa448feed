"""Measures how often `research` answers questions on manuals."""
