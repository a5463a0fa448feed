"""Spacing an engine's requests. Pure decisions: the time is passed in.

A limiter library can only grant or refuse a request now. A search needs to know the wait, so as to choose between
waiting and another engine, and the rate changes when an engine advertises its own.
"""

from dataclasses import dataclass, replace

# Requests that leave exactly one interval apart can arrive closer than that.
_MARGIN = 1.1


@dataclass(frozen=True)
class Pace:
    last_turn: float = 0.0
    held_until: float = 0.0
    advertised_rate: float | None = None

    def wait(self, rate: float, now: float) -> float:
        """Seconds until the next free turn. A rate of 0 means no spacing."""
        spaced = self.last_turn + _MARGIN / rate if rate else 0.0
        return max(0.0, spaced - now, self.held_until - now)

    def with_turn_at(self, moment: float) -> "Pace":
        return replace(self, last_turn=moment)

    def held(self, until: float) -> "Pace":
        return replace(self, held_until=max(self.held_until, until))
