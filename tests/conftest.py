import logging
import os
import shutil
import socket
from contextlib import ExitStack

import pytest
from hypothesis import settings as hypothesis_settings

from internet_search import InternetSearch
from internet_search.config.settings import CommandSettings, Settings
from tests.standins.engines import Engines
from tests.standins.offline.sitecustomize import needs_no_lookup, trespasses
from tests.standins.processes import Redis
from tests.standins.web import Answer, WebServer
from tools.corpus import CORPUS_DIR

_LONGEST_ID = 200

pytest.register_assert_rewrite("tests.main_jobs")
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="count a skipped test as a failure")


def pytest_make_parametrize_id(val):
    """pytest puts a test's name into a variable, whose length Windows limits."""
    return ascii(val[:_LONGEST_ID]) if isinstance(val, str | bytes) and len(val) > _LONGEST_ID else None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and item.config.getoption("--fail-on-skip"):
        report.outcome, report.longrepr = "failed", report.longrepr[2]
    return report


@pytest.fixture(autouse=True)
def _isolated(request, monkeypatch):
    """No test inherits the developer's settings or proxies, and none may reach beyond loopback."""
    if request.node.get_closest_marker("live"):
        monkeypatch.setenv("TESTS_MAY_GO_ONLINE", "1")
    elif not request.node.get_closest_marker("installed"):
        names = {name.upper() for name in [*Settings.__dataclass_fields__, *CommandSettings.__dataclass_fields__]}
        for name in list(os.environ):
            if name.removeprefix("INTERNET_SEARCH_") in names or name.upper().endswith(
                ("_PROXY", "CA_BUNDLE", "CERT_FILE")
            ):
                monkeypatch.delenv(name)
        monkeypatch.setenv("INTERNET_SEARCH_PASSAGE_MODEL", "off")
        monkeypatch.setenv("INTERNET_SEARCH_BROWSER", "off")
        monkeypatch.setenv("INTERNET_SEARCH_OCR", "off")
    trespasses.clear()
    yield
    assert not trespasses


@pytest.fixture
def restored_logging(monkeypatch):
    """For a test that runs a command in this process, since commands configure logging."""
    monkeypatch.setattr(logging.root, "handlers", [])
    yield
    logging.captureWarnings(False)
    logging.getLogger("internet_search").setLevel(logging.NOTSET)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS_DIR.is_dir():
        assert not os.environ.get("CORPUS_DIR"), f"CORPUS_DIR names {CORPUS_DIR}, which is not a folder"
        pytest.skip("the third-party corpus is absent; point CORPUS_DIR at it")
    return CORPUS_DIR


@pytest.fixture
def saved(corpus):
    """A reply that a real engine once gave."""
    return lambda name, status=200: Answer((corpus / "engines" / name).read_bytes(), status)


@pytest.fixture
def site():
    with WebServer() as server:
        yield server


@pytest.fixture
def engines():
    with Engines() as server:
        yield server
    assert not server.refusals


@pytest.fixture
def settings(engines, tmp_path):
    own = {"cache_location": tmp_path / "cache", "fetch_allow_private": "127.0.0.1", "backoff_base": 0.01}
    return engines.settings() | own


@pytest.fixture
def make_client(settings):
    with ExitStack() as clients:
        yield lambda **changes: clients.enter_context(InternetSearch(**settings | changes))


@pytest.fixture
def web(make_client):
    return make_client()


@pytest.fixture
def dns(monkeypatch):
    """A table of names and their addresses. Other names do not resolve."""
    table = {}
    real = socket.getaddrinfo

    def resolve(host, *args, **options):
        if host not in table and not needs_no_lookup(host):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        addresses = table.get(host, [host])
        addresses = addresses() if callable(addresses) else addresses
        return [answer for address in addresses for answer in real(address, *args, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return table


@pytest.fixture
def redis():
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    server = Redis()
    yield server
    server.stop()
