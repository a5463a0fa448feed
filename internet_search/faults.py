"""What becomes of an exception that nobody expected."""

import logging

from internet_search.errors import InternetSearchError

logger = logging.getLogger(__name__)


def as_our_error(error: Exception) -> InternetSearchError:
    """A foreign exception is a fault of ours. It is logged, and its text, which may hold anything, goes no further."""
    if isinstance(error, InternetSearchError):
        return error
    logger.error("fault", exc_info=error)
    return InternetSearchError(
        f"A fault in internet-search ({type(error).__name__}) stopped this call. Please report it, with the log."
    )
