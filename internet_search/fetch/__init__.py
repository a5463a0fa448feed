"""From a URL to the part of its text that was asked for. `fetcher.py` has the steps."""
