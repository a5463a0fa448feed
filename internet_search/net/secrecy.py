"""Finds the secrets of a request in what the site sent back, so that they stay out of the cache.

A site may hand a secret on along its redirects, and may quote it in a page.
"""

from collections.abc import Sequence
from urllib.parse import quote, unquote

from internet_search.core.urls import redacted
from internet_search.core.wire import Reply


def reply_holds_a_secret(reply: Reply, chain: Sequence[Reply]) -> bool:
    """The cache keeps a reply's body and a few headers, but not its URL."""
    if reply.location:
        return "set-cookie" in reply.headers or _url_holds_a_secret(reply.location, chain)
    headers = " ".join(reply.headers.values())
    return any(
        secret in headers or reply.content.contains(secret.encode(errors="replace")) for secret in _secrets_of(chain)
    )


def without_secrets(text: str, chain: Sequence[Reply]) -> str:
    for secret in sorted(_secrets_of(chain), key=len, reverse=True):
        text = text.replace(secret, "***")
    return redacted(text)


def _url_holds_a_secret(url: str, chain: Sequence[Reply]) -> bool:
    return redacted(url) != url or any(secret in url for secret in _secrets_of(chain))


def _secrets_of(chain: Sequence[Reply]) -> set[str]:
    """Each secret as it was sent, as the site decoded it, and as it would stand in another URL's parameter."""
    sent = {secret for reply in chain for secret in reply.secrets}
    return {form for each in sent for form in (each, unquote(each), unquote(unquote(each)), quote(each, safe=""))}
