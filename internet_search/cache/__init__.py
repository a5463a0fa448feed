"""The cache, which also holds the state that processes share. It is disposable: trouble with it is a miss."""
