"""Bytes in, text out. Nothing here does I/O, and heavy libraries are imported by the reader that needs them."""
