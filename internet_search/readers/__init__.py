"""Bytes in, text out. Nothing here uses the network, and each reader imports the heavy libraries that it needs."""
