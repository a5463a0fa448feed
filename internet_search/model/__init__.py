"""The embedding model that ranks passages by meaning: its files, and their loading."""
