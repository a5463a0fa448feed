"""Asks several engines and makes one answer of what they give. Start reading at `searcher.py`."""
