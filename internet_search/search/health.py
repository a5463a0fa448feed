"""The circuit breaker: what an engine's recent failures mean for the next search. The time is passed in."""

from dataclasses import dataclass, replace

from internet_search.engines.base import QuotaError
from internet_search.errors import ChallengeError, DeadlineError, InternetSearchError, NetworkError, RateLimitedError

# The first and the longest pause, in seconds. Each failure in a row doubles the pause.
_SUSPENSION_AFTER_CHALLENGE = (120.0, 3600.0)
_SUSPENSION_AFTER_LIMIT = (30.0, 3600.0)
_DEMOTION = (30.0, 600.0)
_RECENT_SECONDS = 3600


@dataclass(frozen=True)
class Health:
    """A block or a limit suspends an engine: it is not asked. Any other failure demotes it: it is asked last.

    When the pause is over, one search probes the engine, while the pause goes on for all others.
    """

    failures: int = 0
    failed_at: float = 0.0
    until: float = 0.0
    blocked: bool = False
    # The last request got no reply at all, so the next one may well hang too.
    unreachable: bool = False
    cause: str = ""
    # When it last gave results, to within a few minutes.
    answered_at: float = 0.0

    def is_suspended(self, now: float) -> bool:
        return self.blocked and now < self.until

    def needs_probe(self, now: float) -> bool:
        return self.failures > 0 and now >= self.until

    def rank_when_demoted(self, now: float) -> tuple[bool, bool, int]:
        """Lower is better. A silent engine that answered recently may only be slow, while the others are cut off."""
        return self.unreachable, now - self.answered_at > _RECENT_SECONDS, self.failures

    def probe_interval(self, now: float) -> float:
        """The pause after a background probe that ends without an outcome, as it does when its process exits."""
        return min(now - self.failed_at, _DEMOTION[1])

    def while_probed(self, now: float, seconds: float) -> "Health":
        return replace(self, until=now + seconds)

    def after_success(self, asked_at: float) -> "Health":
        """The answer to a request that was sent before the last failure says nothing about the present."""
        return Health(answered_at=asked_at) if asked_at >= self.failed_at else self

    def after_failure(self, error: InternetSearchError, asked_at: float, now: float) -> "Health":
        blocked = isinstance(error, RateLimitedError)
        if isinstance(error, QuotaError) and error.retry_after:
            return Health(1, now, now + error.retry_after, blocked=True, cause=str(error), answered_at=self.answered_at)
        if asked_at < self.failed_at and (self.blocked or not blocked):
            # Requests that were in flight together count as one failure.
            return self
        failures = self.failures + 1 if blocked == self.blocked else 1
        first, longest = _DEMOTION
        if blocked:
            is_challenge = isinstance(error, ChallengeError)
            first, longest = _SUSPENSION_AFTER_CHALLENGE if is_challenge else _SUSPENSION_AFTER_LIMIT
            if error.retry_after is not None:
                first, longest = error.retry_after, max(longest, error.retry_after)
        pause = min(first * 2 ** min(failures - 1, 20), longest)
        unreachable = isinstance(error, DeadlineError | NetworkError)
        return Health(failures, now, now + pause, blocked, unreachable, str(error), self.answered_at)
