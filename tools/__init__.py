"""Benchmarks and model training. Run as `python -m tools.NAME`; not installed."""
