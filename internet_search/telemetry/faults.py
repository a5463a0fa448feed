"""What becomes of an exception that is kept for a response rather than raised."""

import logging

from internet_search.errors import InternetSearchError
from internet_search.telemetry.events import request_id

logger = logging.getLogger(__name__)


def as_our_error(error: Exception) -> InternetSearchError:
    """Any other exception is a bug here. It is logged, but its text may hold secrets and stays out of the response."""
    if isinstance(error, InternetSearchError):
        return detached(error)
    logger.error("fault", exc_info=error, extra={"request_id": request_id.get()})
    return InternetSearchError(
        f"A fault in internet-search ({type(error).__name__}) stopped this call. Please report it, with the log."
    )


def detached(error: InternetSearchError) -> InternetSearchError:
    """Drops the traceback and the causes, whose frames would keep downloaded bodies in memory."""
    error.__cause__ = error.__context__ = None
    return error.with_traceback(None)
