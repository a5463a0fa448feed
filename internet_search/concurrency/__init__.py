"""Deadlines, cancellation, and the limits on work that runs at the same time."""
