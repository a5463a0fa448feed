"""Keeping out of the cache the secrets in URLs, which a site may hand on along redirects and quote in its pages."""

from collections.abc import Sequence
from urllib.parse import quote, unquote

from internet_search.core.urls import redacted, secrets_in
from internet_search.core.wire import Reply


def reply_holds_a_secret(reply: Reply, chain: Sequence[Reply]) -> bool:
    """A stored reply has its body, or where it redirects to. It does not have its own URL."""
    if reply.location:
        return "set-cookie" in reply.headers or _url_holds_a_secret(reply.location, chain)
    return any(secret.encode(errors="replace") in reply.body for secret in _secrets_of(chain))


def text_holds_a_secret(chain: Sequence[Reply]) -> bool:
    """The text that is read from the last reply has that reply's URL too, in its links."""
    return _url_holds_a_secret(chain[-1].url, chain) or reply_holds_a_secret(chain[-1], chain)


def _url_holds_a_secret(url: str, chain: Sequence[Reply]) -> bool:
    return redacted(url) != url or any(secret in url for secret in _secrets_of(chain))


def _secrets_of(chain: Sequence[Reply]) -> set[str]:
    """Each as it was sent, as the site understood it, and as it would stand inside another URL's parameter."""
    sent = {secret for reply in chain for secret in secrets_in(reply.url)}
    return {form for secret in sent for form in (secret, unquote(secret), quote(secret, safe=""))}
