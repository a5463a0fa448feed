"""The network and the cache: the only code that uses requests, requests-cache and tenacity."""
