"""What becomes of an exception that is kept for a response rather than raised."""

import logging

from internet_search.errors import InternetSearchError

logger = logging.getLogger(__name__)


def as_our_error(error: Exception) -> InternetSearchError:
    """A foreign exception is a fault of ours. It is logged, and its text, which may hold anything, goes no further."""
    if isinstance(error, InternetSearchError):
        return detached(error)
    logger.error("fault", exc_info=error)
    return InternetSearchError(
        f"A fault in internet-search ({type(error).__name__}) stopped this call. Please report it, with the log."
    )


def detached(error: InternetSearchError) -> InternetSearchError:
    """Its traceback and causes would keep the bodies in their frames alive."""
    error.__cause__ = error.__context__ = None
    return error.with_traceback(None)
