"""Measuring the PDF reader on files from real producers."""
