"""Local stand-ins for everything beyond this machine. The benchmarks use them too."""
