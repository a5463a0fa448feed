"""Many engines, one answer."""
