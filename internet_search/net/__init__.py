"""Sends requests: sessions, the address guard, redirects, retries and the browser."""
