"""The work that needs the CPU: its jobs, the choice of a thread or a worker for each, and the worker processes."""
