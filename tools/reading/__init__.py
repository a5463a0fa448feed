"""Training and benchmarks of the HTML reader."""
