import hashlib
import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner
from huggingface_hub import constants as hub_settings

from internet_search.cli.main import main
from internet_search.model import files as source
from internet_search.model import loading
from internet_search.model.files import DEFAULT_MODEL, ModelSource
from tests.excerpts.documents import FILLER
from tests.standins.model import model_files, serve_model, write_model
from tests.standins.processes import environment
from tests.standins.proxies import Proxy
from tests.standins.web import Answer, WebServer, eventually, plain

ANSWER = "The refund takes ten days."
HUB_NAME = "someone/tiny"


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    """The hub client is pointed at a loopback server and an empty cache."""
    with WebServer() as server:
        monkeypatch.setattr(hub_settings, "ENDPOINT", server.url)
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(hub_settings, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(hub_settings, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(hub_settings, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(hub_settings, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(hub_settings, "HF_HUB_ETAG_TIMEOUT", hub_settings.DEFAULT_ETAG_TIMEOUT)
        monkeypatch.setenv("HF_TOKEN", "hf_secret")
        yield server
        assert eventually(lambda: not [each for each in threading.enumerate() if each.name == "internet-search-model"])


@pytest.fixture
def default_model(hub, monkeypatch):
    """Serves the tiny model under the default's name, and pins its digests in place of the real ones."""
    files = model_files()
    served = {"onnx/model_quantized.onnx": files["model.onnx"], "tokenizer.json": files["tokenizer.json"]}
    serve_model(hub, DEFAULT_MODEL, served, source._DEFAULT_REVISION)
    digests = {path.rpartition("/")[2]: hashlib.sha256(content).hexdigest() for path, content in served.items()}
    monkeypatch.setattr(source, "_DEFAULT_SHA256", digests)
    monkeypatch.delenv("INTERNET_SEARCH_PASSAGE_MODEL")


@pytest.fixture
def ask(site):
    url = site.serve("/help", plain(f"{FILLER}{ANSWER}\n\n{FILLER}"))
    return lambda web, query="refund": web.fetch_page(url, query=query, max_chars=200, timeout=60)


@pytest.fixture
def download_model(restored_logging):
    return lambda name: CliRunner().invoke(main, ["download-model"], env={"INTERNET_SEARCH_PASSAGE_MODEL": name})


def assert_answered_by_spelling(page, reason):
    assert ANSWER in page.text
    [warning] = page.warnings
    assert "by spelling alone" in warning
    assert reason in warning


def test_a_folder_is_used_from_the_first_call_with_no_request(make_client, ask, tmp_path, hub):
    assert ANSWER in ask(make_client(passage_model=write_model(tmp_path / "model")), "reimbursement").text
    assert not hub.seen


def test_no_call_waits_for_the_download_and_later_ones_use_the_model(make_client, ask, hub):
    files, may_answer = model_files(), threading.Event()
    serve_model(hub, HUB_NAME, files)
    path = f"/{HUB_NAME}/resolve/main/model.onnx"
    [answer] = hub.routes[path]
    hub.serve(path, lambda seen: may_answer.wait(60) and answer)
    web = make_client(passage_model=HUB_NAME)
    for _ in range(2):
        assert_answered_by_spelling(ask(web), "still being downloaded")
    may_answer.set()
    assert eventually(lambda: ANSWER in ask(web, "reimbursement").text, 60)
    requests = len(hub.seen)
    assert ANSWER in ask(make_client(passage_model=HUB_NAME), "reimbursement").text
    assert len(hub.seen) == requests


def test_the_default_model_is_downloaded_without_the_users_token(make_client, ask, hub, default_model):
    web = make_client()
    assert eventually(lambda: ANSWER in ask(web, "reimbursement").text, 60)
    assert hub.seen
    assert not [seen for seen in hub.seen if "authorization" in seen.headers]


def test_a_changed_default_model_is_refused_until_the_command_replaces_it(
    make_client, ask, default_model, download_model
):
    files = ModelSource(None).download()
    files.model.write_bytes(model_files(positions=600)["model.onnx"])
    assert_answered_by_spelling(ask(make_client()), "wrong SHA-256")
    assert "is ready" in download_model(None).stdout
    assert ask(make_client()).warnings == []


def test_a_failed_download_is_reported_and_not_repeated_by_each_call(make_client, ask, hub):
    hub.serve(f"/{HUB_NAME}/resolve/main/tokenizer.json", Answer(status=403))
    web = make_client(passage_model=HUB_NAME)
    assert eventually(lambda: "could not be downloaded" in ask(web).warnings[0], 60)
    requests = len(hub.seen)
    assert_answered_by_spelling(ask(web), "could not be downloaded")
    assert len(hub.seen) == requests


def test_offline_mode_forbids_the_download(make_client, ask, hub, monkeypatch):
    monkeypatch.setattr(hub_settings, "HF_HUB_OFFLINE", True)
    assert_answered_by_spelling(ask(make_client(passage_model=HUB_NAME)), "HF_HUB_OFFLINE")
    assert not hub.seen


@pytest.mark.parametrize("setting", ["off", " OFF "])
def test_off_means_no_model_no_request_and_no_warning(make_client, ask, hub, setting):
    assert ask(make_client(passage_model=setting)).warnings == []
    assert not hub.seen


@pytest.mark.parametrize(
    ("damaged", "reason"),
    [
        ({"model.onnx": b"not a model"}, "cannot be loaded"),
        ({"tokenizer.json": b"{"}, "cannot be loaded"),
        (model_files(pooled=True), "not a vector for each token"),
    ],
    ids=["model", "tokenizer", "pooled"],
)
def test_a_broken_model_costs_no_answer(make_client, ask, tmp_path, damaged, reason):
    folder = write_model(tmp_path / "model")
    for name, content in damaged.items():
        (tmp_path / "model" / name).write_bytes(content)
    assert_answered_by_spelling(ask(make_client(passage_model=folder)), reason)


def test_a_mistyped_folder_is_not_sent_to_the_hub(make_client, ask, tmp_path, hub):
    assert_answered_by_spelling(ask(make_client(passage_model=str(tmp_path / "absent"))), "must be a folder")
    assert not hub.seen


def test_a_call_stops_waiting_for_a_slow_load(make_client, site, tmp_path, monkeypatch):
    may_load, load = threading.Event(), ModelSource.load
    monkeypatch.setattr(ModelSource, "load", lambda *arguments: may_load.wait(60) and load(*arguments))
    monkeypatch.setattr(loading, "_MAX_LOAD_SECONDS", 0.01)
    web = make_client(passage_model=write_model(tmp_path / "model"))
    page = web.fetch_page(site.serve("/", plain(FILLER + ANSWER)), query="refund", max_chars=200, timeout=60)
    may_load.set()
    assert_answered_by_spelling(page, "is still being")


@pytest.mark.parametrize("packages", [{"no_such_package": 1}, {"tokenizers": 99}], ids=["absent", "too old"])
def test_without_the_packages_only_a_named_model_gives_a_warning(make_client, ask, hub, monkeypatch, packages):
    monkeypatch.setattr(source, "_PACKAGES", packages)
    monkeypatch.delenv("INTERNET_SEARCH_PASSAGE_MODEL")
    assert ask(make_client()).warnings == []
    assert_answered_by_spelling(ask(make_client(passage_model=HUB_NAME)), "pip install")
    assert not hub.seen


def test_calls_that_arrive_together_load_one_model(make_client, site, tmp_path, monkeypatch):
    loads, load = [], ModelSource.load
    monkeypatch.setattr(ModelSource, "load", lambda *arguments: loads.append(1) or load(*arguments))
    web, url = make_client(passage_model=write_model(tmp_path / "model")), site.serve("/", plain(FILLER + ANSWER))
    arguments = {"query": "refund", "max_chars": 200, "timeout": 60}
    calls = [threading.Thread(target=web.fetch_page, args=[url], kwargs=arguments) for _ in range(6)]
    for call in calls:
        call.start()
    for call in calls:
        call.join()
    assert loads == [1]


def test_nothing_of_the_model_is_imported_before_a_query(site, tmp_path):
    program = (
        "import sys, internet_search\n"
        "with internet_search.InternetSearch() as web:\n"
        "    web.fetch_page(sys.argv[1], find='refund').raise_for_error()\n"
        "print(sorted({'onnxruntime', 'tokenizers', 'huggingface_hub'} & set(sys.modules)))"
    )
    settings = {"passage_model": write_model(tmp_path), "fetch_allow_private": "127.0.0.1", "cache_location": "memory"}
    command = [sys.executable, "-c", program, site.serve("/", plain(ANSWER))]
    env = environment(settings | {"fetch_timeout": 60})
    assert subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout == "[]\n"


def test_onnxruntime_keeps_no_device_id_and_sends_no_telemetry(site, tmp_path):
    program = (
        "import sys, internet_search\n"
        "page = internet_search.InternetSearch().fetch_page(sys.argv[1], query='refund', max_chars=200)\n"
        "print('onnxruntime' in sys.modules, page.error)"
    )
    settings = {"passage_model": write_model(tmp_path), "fetch_allow_private": "127.0.0.1", "cache_location": "memory"}
    command = [sys.executable, "-c", program, site.serve("/", plain(f"{FILLER}{ANSWER}\n\n{FILLER}"))]
    (home := tmp_path / "home").mkdir()
    # Native code connects without Python's sockets, so only a proxy can stop it.
    with Proxy() as proxy:
        own = {"HOME": str(home), "HTTPS_PROXY": f"http://{proxy.address}"}
        env = environment(settings | {"fetch_timeout": 60}) | own
        assert subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout == "True None\n"
    assert (list(home.iterdir()), proxy.targets) == ([], [])


def test_the_command_downloads_once(download_model, hub):
    serve_model(hub, HUB_NAME, model_files())
    assert f"{HUB_NAME} is ready" in download_model(HUB_NAME).stdout
    requests = len(hub.seen)
    assert download_model(HUB_NAME).exit_code == 0
    assert len(hub.seen) == requests


def test_the_command_fails_with_the_reason(download_model, hub, tmp_path):
    serve_model(hub, HUB_NAME, {"tokenizer.json": b"{}"})
    reasons = {"off": "is off", HUB_NAME: "has no ONNX file", write_model(tmp_path, pooled=True): "cannot be loaded"}
    for setting, reason in reasons.items():
        result = download_model(setting)
        assert (result.exit_code, reason in result.stderr) == (1, True)
