"""Readers for sites with an official API. Each describes its requests and parses the replies, and sends nothing."""
