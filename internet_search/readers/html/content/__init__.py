"""Choosing the main content: the page is cut into blocks of text, and a small model judges each."""
