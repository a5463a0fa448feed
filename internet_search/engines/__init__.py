"""One engine a file. A backend describes requests and reads replies; it does no I/O of its own."""
