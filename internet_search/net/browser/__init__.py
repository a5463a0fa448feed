"""Runs a page's scripts in a browser that has no network of its own. Only `chromium.py` imports Playwright."""
