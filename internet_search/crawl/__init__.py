"""Moves about one site: its scope, its traps and sitemaps, and which of its pages to read next."""
