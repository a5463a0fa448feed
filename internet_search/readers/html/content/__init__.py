"""Chooses a page's main content: a small model scores each block of text, and rules keep the content whole."""
