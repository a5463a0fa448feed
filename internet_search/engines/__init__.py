"""One file for each engine. A backend describes requests and parses replies; it does no I/O of its own."""
