"""Small applications for the tests."""

import os

from tests.standins.web import Answer

TEXT = "The tide turns at noon, and the ferry leaves from the west quay an hour after that on every day of the week."
HTML = f"<html><body><article><h1>Tides</h1><p>{TEXT}</p></article></body></html>"
AUTH = {"Authorization": "Bearer s3cr3t-t0ken"}
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
SETTINGS = {
    "browser": os.environ.get("INTERNET_SEARCH_BROWSER", "chromium"),
    "browser_sandbox": os.environ.get("INTERNET_SEARCH_BROWSER_SANDBOX", not IS_ROOT),
    "fetch_allow_private": "127.0.0.1",
    "cache_location": "memory",
    "fetch_timeout": 90,
    "backoff_base": 0.01,
}


def shell(script="", **headers):
    """An empty page whose script can call `show(text)`, and `attempt(promise)` for an outcome that is never thrown."""
    return Answer(
        f"""<!doctype html><title>App</title><div id="root"></div><script>
        const show = (text) => {{
          root.innerHTML = `<h1>Tides</h1><p>{TEXT}</p><p id=result></p>`;
          result.textContent = text ?? "" }};
        const attempt = (promise) => promise.then((reply) => reply.text(), () => "refused");
        (async () => {{ {script} }})()</script>""",
        headers=headers,
    )
