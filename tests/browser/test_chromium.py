"""With a real browser. Its proxy refuses everything, and every server here is our own, on loopback."""

import logging
import select
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from internet_search import InternetSearch
from internet_search.config.settings import Settings
from internet_search.net.browser import browser, gateway
from tests.browser.pages import AUTH, IS_ROOT, SETTINGS, TEXT, shell
from tests.standins.applications import PHRASES, serve_applications
from tests.standins.web import HANG, Answer, article, eventually, plain, redirect

pytestmark = pytest.mark.external


@pytest.fixture(scope="module")
def web():
    with InternetSearch(**SETTINGS) as client:
        yield client


@pytest.fixture
def own_web():
    with InternetSearch(**SETTINGS) as client:
        yield client


@pytest.fixture
def started(caplog):
    """The processes of the browsers that have started."""
    caplog.set_level(logging.INFO, "internet_search")
    return lambda: [record.pid for record in caplog.records if getattr(record, "change", "") == "started"]


def family_of(pid):
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def statuses(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            yield process.status()


def have_ended(processes):
    return eventually(lambda: set(statuses(processes)) <= {psutil.STATUS_ZOMBIE}, 60)


@pytest.mark.parametrize("name", PHRASES)
def test_real_applications_are_read(web, site, name):
    url = serve_applications(site)[name]
    assert web.fetch_page(url, render="never").error_type == "unsupported_content"
    page = web.fetch_page(url)
    assert PHRASES[name] in page.text
    assert page.warnings == []


def test_routes_in_the_fragment_are_different_pages(web, site):
    url = serve_applications(site)["docsify"]
    home, guide = web.fetch_pages([url, url + "#/guide"])
    assert "harmonic constants" in home.text
    assert "| Oban | 9 |" in guide.text
    assert (guide.final_url, guide.warnings) == (url + "#/guide", [])
    assert web.fetch_page(url + "#/?id=installing", view="section").text.startswith("## Installing")


@pytest.mark.parametrize(
    "script",
    [
        'root.textContent = "Loading..."; setTimeout(show, 2500, "the end")',
        'show(); setTimeout(show, 900, "the end")',
        'show(); show(await attempt(fetch("/slow")))',
        'let n = 0, id = setInterval(() => show(n++ < 4 ? "x".repeat(n) : clearInterval(id) ?? "the end"), 500)',
        'show("the end"); setInterval(() => { document.querySelector("h1").textContent = Date.now() }, 100)',
        'setTimeout(() => { for (let t = Date.now(); Date.now() < t + 4500;); setTimeout(show, 400, "the end") }, 600)',
        'alert(1); confirm(2); show("the end")',
        'show(await attempt(fetch("/moved")))',
        'show(await attempt(fetch("/echo", {method: "POST", body: "the end"})))',
        'show(await attempt(fetch("/cookie")))',
        'location = "/old"',
        'show("end"); result.attachShadow({mode: "open"}).innerHTML = "the <slot>"',
    ],
    ids=[
        "late",
        "timer",
        "slow data",
        "steps",
        "clock",
        "long computation",
        "dialogs",
        "302",
        "POST",
        "cookie",
        "navigation",
        "shadow DOM",
    ],
)
def test_the_final_text_is_read(web, site, script):
    site.serve("/slow", Answer("the end", delay=1.5))
    site.serve("/moved", redirect(site.serve("/end", plain("the end"))))
    site.serve("/echo", lambda seen: plain(seen.body))
    site.serve("/cookie", lambda seen: plain("the end" if seen.headers.get("cookie") == "id=7" else "no cookie"))
    site.serve("/old", redirect(site.serve("/new/", shell('show(location.pathname == "/new/" && "the end")'))))
    page = web.fetch_page(site.serve("/", shell(script, **{"Set-Cookie": "id=7; HttpOnly"})), view="full")
    assert "the end" in page.text
    assert page.warnings == []


def test_pages_share_no_cookies_or_storage(web, site):
    web.fetch_page(site.serve("/a", shell('document.cookie = localStorage.left = "a=1"; show()')))
    script = "show(`[${document.cookie}${localStorage.length}]`)"
    assert "[0]" in web.fetch_page(site.serve("/b", shell(script)), format="text", view="full").text


def test_pictures_fonts_and_media_are_skipped(web, site):
    script = """show(); result.innerHTML = '<img src="/a.png"><video src="/a.mp4" autoplay></video>';
        await new FontFace("a", "url(/a.woff)").load().catch(() => {})"""
    assert TEXT in web.fetch_page(site.serve("/", shell(script))).text
    assert [seen.path for seen in site.seen] == ["/"]


def test_a_bot_wall_is_reported_and_its_script_never_runs(web, site):
    wall = Answer('<title>Just a moment...</title><p>Checking your browser before</p><script>fetch("/solve")</script>')
    assert "bot wall" in web.fetch_page(site.serve("/", wall), render="always").error
    assert not site.requests_for("/solve")
    site.serve("/wall", Answer(wall.body, 403))
    assert "bot wall" in web.fetch_page(site.serve("/app", shell('location = "/wall"'))).error


_WAYS_OUT = """
const [url, socket, port] = ["%(url)s", "ws://%(address)s", %(port)d];
const add = (html) => document.head.append(document.createRange().createContextualFragment(html));
const inWorker = (code) => URL.createObjectURL(new Blob([code], {type: "text/javascript"}));
const everything = `fetch("${url}/w").catch(() => {}); new WebSocket("${socket}"); importScripts("${url}/i")`;
const callStun = (scope) => {
  const peer = new scope.RTCPeerConnection({iceServers: [{urls: `stun:127.0.0.1:${port}`}]});
  peer.createDataChannel("a");
  return peer.setLocalDescription();
};
const ways = [
  () => fetch(url), () => fetch(url, {method: "POST", mode: "no-cors", keepalive: true}), () => fetch("/bounce"),
  () => { const request = new XMLHttpRequest(); request.open("GET", url); request.send() },
  () => import(url + "/module.js"), () => navigator.sendBeacon(url), () => new EventSource(url),
  () => new WebSocket(socket), () => new WebTransport(`https://127.0.0.1:${port}`), () => callStun(window),
  () => callStun(document.body.appendChild(document.createElement("iframe")).contentWindow),
  () => new Worker(inWorker(everything)), () => new Worker("/bounce"), () => new SharedWorker(inWorker(everything)),
  () => navigator.serviceWorker.register("/service.js"), () => open(url), () => open("/bounce"),
  () => add(`<script src="${url}/s"><\\/script><script src="/bounce"><\\/script><img src="${url}/i">`),
  () => add(`<iframe src="${url}"></iframe><iframe src="/bounce"></iframe><object data="${url}"></object>`),
  () => add(`<iframe srcdoc='<script>fetch("${url}")<\\/script>'></iframe><style>@import "${url}/c";</style>`),
  ...["preconnect", "prefetch", "preload", "modulepreload", "stylesheet"].map(
    (kind) => () => add(`<link rel="${kind}" as="script" href="${url}/${kind}">`)),
  () => add(`<script type="speculationrules">{"prefetch": [{"urls": ["${url}"]}]}<\\/script>`),
  () => Object.assign(document.createElement("a"), {href: url, download: "a"}).click(),
];
for (const way of ways) (async () => way())().catch(() => {});
const read = await attempt(fetch("%(file)s"));
setTimeout(() => { location = "%(file)s" }, 300);
setTimeout(() => { location = "/bounce" }, 600);
setTimeout(() => { location = url }, 900);
setTimeout(show, 1500, `All tried, file ${read}`);
"""


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.3"], ids=["allowed", "forbidden"])
@pytest.mark.parametrize("home", ["site", "public"])
def test_nothing_reaches_a_private_server_of_another_origin(web, request, tmp_path, home, host):
    site = request.getfixturevalue(home)
    with socket.create_server((host, 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        address = f"{host}:{tcp.getsockname()[1]}"
        (file := tmp_path / "private.txt").write_text("private words")
        site.serve("/bounce", redirect(f"http://{address}/"))
        site.serve("/service.js", Answer(f'fetch("http://{address}")', content_type="text/javascript"))
        values = {"url": f"http://{address}", "address": address, "port": udp.getsockname()[1], "file": file.as_uri()}
        page = web.fetch_page(site.serve("/", shell(_WAYS_OUT % values)), view="full")
        assert "All tried, file refused" in page.text
        assert site.requests_for("/bounce")
        assert not site.requests_for("/service.js")
        assert select.select([tcp, udp], [], [], 0.5)[0] == []
    assert "may not reach a private address" in page.warnings[0]


def test_headers_go_only_from_a_page_of_their_origin(site, public):
    public.serve("/data", lambda seen: plain("signed in" if "authorization" in seen.headers else "anonymous"))
    script = f'show(await attempt(fetch("{public.url}/data")))'
    with InternetSearch(**SETTINGS, fetch_headers={public.url: AUTH}) as web:
        assert "signed in" in web.fetch_page(public.serve("/", shell(script)), view="full").text
        assert "anonymous" in web.fetch_page(site.serve("/", shell(script)), view="full").text
        sandboxed = shell(script, **{"Content-Security-Policy": "sandbox allow-scripts"})
        assert "anonymous" in web.fetch_page(public.serve("/upload", sandboxed), view="full").text


def test_a_flood_of_requests_is_capped(web, site, monkeypatch):
    monkeypatch.setattr(gateway, "MAX_REQUESTS", 20)
    page = web.fetch_page(site.serve("/", shell('for (let n = 0; n < 50; n++) await attempt(fetch("/" + n)); show()')))
    assert len(site.seen) == 21
    assert "30 of the page's requests failed" in page.warnings[0]


def test_an_endless_script_fails_one_page_and_is_stopped(own_web, site, started):
    assert TEXT in own_web.fetch_page(site.serve("/warm", shell("show()"))).text
    endless = site.serve("/endless", shell('fetch("/running"); setTimeout(() => { for (;;); }, 100)'))
    with ThreadPoolExecutor() as pool:
        stuck = pool.submit(own_web.fetch_page, endless, timeout=20)
        assert eventually(lambda: site.requests_for("/running"), 20)
        assert TEXT in own_web.fetch_page(site.serve("/good", shell("show()"))).text
    assert stuck.result().error_type == "timeout"
    assert eventually(lambda: psutil.STATUS_RUNNING not in statuses(family_of(started()[0])), 60)
    assert len(started()) == 1


@pytest.mark.parametrize("kind", ["Array", "Float64Array"])
def test_a_page_that_takes_too_much_memory_fails_alone(web, site, kind):
    script = f"window.kept = []; while (kept.length < 190) kept.push(new {kind}(1e6).fill(0.5)); for (;;);"
    assert "crashed" in web.fetch_page(site.serve("/", shell(script))).error
    assert TEXT in web.fetch_page(site.serve("/good", shell("show()"))).text


@pytest.mark.parametrize("victim", ["browser", "driver"])
def test_a_page_is_tried_again_in_a_new_browser_after_a_crash(own_web, site, started, victim):
    site.serve("/data", HANG, plain("second try"))
    with ThreadPoolExecutor() as pool:
        page = pool.submit(
            own_web.fetch_page, site.serve("/", shell('show(await attempt(fetch("/data")))')), view="full"
        )
        assert eventually(lambda: site.requests_for("/data"), 60)
        family = family_of(started()[0])
        (family[0] if victim == "browser" else family[0].parent()).kill()
    assert "second try" in page.result().text
    assert have_ended(family)


def test_a_frozen_browser_is_replaced(own_web, site, started):
    url = site.serve("/", shell("show()"))
    assert TEXT in own_web.fetch_page(url).text
    family = family_of(started()[0])
    family[0].suspend()
    assert own_web.fetch_page(url, refresh=True, timeout=2).error_type == "timeout"
    assert have_ended(family)
    assert TEXT in own_web.fetch_page(url, refresh=True).text


def test_the_browser_starts_on_need_is_reused_and_exits_when_idle_or_closed(own_web, site, started, monkeypatch):
    own_web.fetch_page(site.serve("/plain", article()))
    assert not started()
    own_web.fetch_page(site.serve("/a", shell("show()")))
    family = family_of(started()[0])
    with monkeypatch.context() as patch:
        patch.setattr(browser, "IDLE_SECONDS", 0.1)
        own_web.fetch_page(site.serve("/b", shell("show()")))
    assert len(started()) == 1
    assert have_ended(family)
    assert TEXT in own_web.fetch_page(site.serve("/c", shell("show()"))).text
    family = [*family_of(started()[1]), psutil.Process(started()[1]).parent()]
    own_web.close()
    assert have_ended(family)


@pytest.mark.parametrize("ending", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_no_browser_outlives_its_program(site, ending):
    url = site.serve("/", shell('await fetch("/running"); for (;;);'))
    program = f"""
import signal, internet_search
signal.signal(signal.SIGINT, signal.default_int_handler)
internet_search.InternetSearch(**{SETTINGS}).fetch_page({url!r})
"""
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.DEVNULL) as process:
        assert eventually(lambda: site.requests_for("/running"), 60)
        family = family_of(process.pid)
        process.send_signal(getattr(signal, ending))
    assert len(family) > 3
    assert have_ended(family)


def test_the_browser_gets_none_of_our_secrets(own_web, site, started, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "s3cr3t")
    own_web.fetch_page(site.serve("/", shell("show()")))
    assert "SOME_API_KEY" not in psutil.Process(started()[0]).environ()


def test_the_check_says_whether_the_browser_works():
    assert browser.check_browser(Settings.load(SETTINGS, {})).state == "working"
    assert browser.check_browser(Settings.load({"browser": "/bin/false"}, {})).state == "broken"
    if IS_ROOT:
        status = browser.check_browser(Settings.load({"browser": SETTINGS["browser"]}, {}))
        assert "BROWSER_SANDBOX=false" in status.detail


def test_a_thread_can_use_the_browser_after_the_main_thread_has_ended(site):
    url = site.serve("/", shell('show(await attempt(fetch("/data")))'))
    site.serve("/data", plain("the end"))
    program = f"""
import threading, internet_search
web = internet_search.InternetSearch(**{SETTINGS})
def fetch():
    threading.main_thread().join()
    page = web.fetch_page({url!r}, view="full", timeout=40)
    print(page.error or page.text)
threading.Thread(target=fetch).start()
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "the end" in printed or (sys.version_info >= (3, 12) and "once the main thread has ended" in printed)
