"""Plain values and text functions that every other package uses."""
