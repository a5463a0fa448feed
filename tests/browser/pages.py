"""Small applications for the tests."""

from tests.standins.web import Answer

TEXT = "The tide turns at noon, and the ferry leaves from the west quay an hour after that on every day of the week."
HTML = f"<html><body><article><h1>Tides</h1><p>{TEXT}</p></article></body></html>"
AUTH = {"Authorization": "Bearer s3cr3t-t0ken"}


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
