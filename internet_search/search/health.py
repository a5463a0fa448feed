"""What an engine's recent failures mean for the next search. Pure decisions: the time is passed in."""

from dataclasses import dataclass, replace

from internet_search.errors import ChallengeError, InternetSearchError, RateLimitedError

# First and longest pauses, in seconds. Each failure in a row doubles the pause.
_REST_AFTER_CHALLENGE = (120.0, 3600.0)
_REST_AFTER_LIMIT = (30.0, 3600.0)
_DEMOTION = (30.0, 600.0)


@dataclass(frozen=True)
class Health:
    """A resting engine is not asked at all; a demoted one is asked after the others."""

    failures: int = 0
    failed_at: float = 0.0
    until: float = 0.0
    blocked: bool = False
    cause: str = ""

    def is_resting(self, now: float) -> bool:
        return self.blocked and now < self.until

    def is_demoted(self, now: float) -> bool:
        return not self.blocked and now < self.until

    def needs_probe(self, now: float) -> bool:
        return self.failures > 0 and now >= self.until

    def while_probed(self, now: float, seconds: float) -> "Health":
        """The pause goes on for everyone else while one search finds out."""
        return replace(self, until=now + seconds)

    def after_success(self, asked_at: float) -> "Health":
        """An answer to a request that left before the last failure says nothing about the present."""
        return Health() if asked_at >= self.failed_at else self

    def after_failure(self, error: InternetSearchError, asked_at: float, now: float) -> "Health":
        blocked = isinstance(error, RateLimitedError)
        if asked_at < self.failed_at and (self.blocked or not blocked):
            # Requests that were in flight together count as one failure.
            return self
        failures = self.failures + 1 if blocked == self.blocked else 1
        first, longest = _DEMOTION
        if blocked:
            first, longest = _REST_AFTER_CHALLENGE if isinstance(error, ChallengeError) else _REST_AFTER_LIMIT
            if error.retry_after is not None:
                first, longest = error.retry_after, max(longest, error.retry_after)
        pause = min(first * 2 ** min(failures - 1, 20), longest)
        return Health(failures, now, now + pause, blocked, str(error))
