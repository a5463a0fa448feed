"""Benchmarks. Everything runs on loopback; `docs/benchmarks.md` has the figures."""
