import pytest

from internet_search.net import guard
from tests.standins.web import WebServer


@pytest.fixture
def other():
    """A private server of another origin, which the settings allow a caller to fetch."""
    with WebServer() as server:
        yield server


@pytest.fixture
def public(monkeypatch):
    """A server on loopback that the guard takes for a public one."""
    really_public = guard._is_public
    monkeypatch.setattr(guard, "_is_public", lambda address: str(address) == "127.0.0.2" or really_public(address))
    with WebServer(host="127.0.0.2") as server:
        yield server
