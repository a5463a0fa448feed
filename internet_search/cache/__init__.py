"""The cache, which also holds the state that processes share. It is disposable, so any trouble with it is a miss."""
