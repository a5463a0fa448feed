"""Log records for the steps of a call, each with the id of that call."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from internet_search.core.urls import redacted

logger = logging.getLogger("internet_search")

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
# Hides the header values of the fetch under way, which a site may repeat in the URL of a redirect.
log_mask: ContextVar[Callable[[str], str]] = ContextVar("log_mask", default=str)


@contextmanager
def masking_log(mask: Callable[[str], str]) -> Iterator[None]:
    token = log_mask.set(mask)
    try:
        yield
    finally:
        log_mask.reset(token)


def log_event(event: str, *, level: int = logging.DEBUG, **fields: object) -> None:
    """Secrets are masked here, because a program that embeds the library formats the records itself."""
    if logger.isEnabledFor(level):
        mask = log_mask.get()
        masked = {name: redacted(mask(value)) if isinstance(value, str) else value for name, value in fields.items()}
        logger.log(level, event, extra={"request_id": request_id.get(), **masked})
