"""Ends a call at a chosen event rather than after a chosen time, which a busy machine could use up early."""

from contextlib import contextmanager

from internet_search.concurrency.calls import Call, current_call


@contextmanager
def ended_after(pages):
    """A call made in this block runs out of time once it has answered for this many pages."""
    call = Call(progress=lambda done, total: done == pages and call.cancellation.stop())
    token = current_call.set(call)
    try:
        yield
    finally:
        current_call.reset(token)


def fetch_until_asked(web, url, server):
    """Fetches with a short timeout, and with longer ones for as long as time runs out before the server is asked."""
    asked_before = len(server.seen)
    for timeout in (0.4, 4, 40):
        page = web.fetch_page(url, timeout=timeout)
        if len(server.seen) > asked_before:
            return page
    raise AssertionError("the server was never asked")
