"""Reads a page through its site's API, with the requests that `sites` describes. Start reading at `routing.py`."""
