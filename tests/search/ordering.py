"""Puts the events of a test in a fixed order."""

from concurrent.futures import ThreadPoolExecutor

from tests.standins.web import eventually


def once(condition, answer):
    """A stand-in's answer that is held back until the condition is true. `answer` may be a function of the request."""

    def held_back(seen):
        assert eventually(condition, seconds=60)
        return answer(seen) if callable(answer) else answer

    return held_back


def in_background(call, *values):
    """Starts a call for each value, and returns their futures."""
    pool = ThreadPoolExecutor(len(values))
    futures = [pool.submit(call, value) for value in values]
    pool.shutdown(wait=False)
    return futures


def asked_in_order(engines):
    return [seen.path.split("/")[1] for seen in engines.seen]
