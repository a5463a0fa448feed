"""Reads RSS, Atom and JSON Feed as a list of entries."""
