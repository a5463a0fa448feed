"""PDF files as text."""
