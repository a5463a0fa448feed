"""Benchmarks. Everything runs on loopback; `docs/measurements.md` has the figures."""
