"""Reads spreadsheets a row at a time, with each value as the sheet shows it."""
