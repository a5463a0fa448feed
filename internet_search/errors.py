"""Failures, classed by what the caller should do next. They are raised inside and become a response in the client."""


class InternetSearchError(Exception):
    """The root of this package's exceptions. The message says what happened and what to do."""

    error_type: str = "unknown"

    def __init__(
        self,
        message: str,
        *,
        error_type: str | None = None,
        status_code: int | None = None,
        retry_after: float | None = None,
        transient: bool = False,
    ) -> None:
        super().__init__(message)
        self.error_type = error_type or self.error_type
        self.status_code = status_code
        self.retry_after = retry_after
        self.transient = transient


class ValidationError(InternetSearchError, ValueError):
    """A bad argument or setting. The message names it and the accepted values."""

    error_type = "validation_error"


class InvalidURLError(InternetSearchError):
    error_type = "invalid_url"


class RateLimitedError(InternetSearchError):
    error_type = "rate_limited"


class ChallengeError(RateLimitedError):
    """An engine asked for proof of a human, or shut this address out. Asking again soon prolongs the block."""


class DeadlineError(InternetSearchError):
    error_type = "timeout"


class CancelledError(DeadlineError):
    """Nobody is waiting for the work any more."""


class NetworkError(InternetSearchError):
    error_type = "network_error"


class UnknownHostError(NetworkError):
    """The name does not resolve."""


class HTTPError(InternetSearchError):
    error_type = "http_error"


class WallError(HTTPError):
    """A bot wall answered in the page's place, with whatever status."""


class AuthError(InternetSearchError):
    error_type = "auth_error"


class ParseError(InternetSearchError):
    error_type = "parse_error"


class DecoyError(ParseError):
    """Well-formed results that answer some other query."""


class UnsupportedContentError(InternetSearchError):
    error_type = "unsupported_content"


class NeedsBrowserError(UnsupportedContentError):
    """The page is an empty shell that its scripts would fill."""


class AllBackendsFailedError(InternetSearchError):
    error_type = "all_backends_failed"
