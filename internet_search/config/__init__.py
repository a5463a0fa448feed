"""Settings and arguments: their names, defaults and validation."""
