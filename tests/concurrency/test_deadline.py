import gc
import threading
from concurrent.futures import Future

import pytest

from internet_search.concurrency.deadline import Deadline
from internet_search.errors import CancelledError, DeadlineError


def test_a_wait_ends_with_any_of_its_futures_or_when_it_is_cancelled():
    never, soon, deadline = Future(), Future(), Deadline(600)
    threading.Timer(0.01, soon.set_result, [None]).start()
    deadline.wait_for(never, soon)
    threading.Timer(0.01, deadline.stop).start()
    with pytest.raises(CancelledError):
        deadline.wait_for(never)


def test_waits_leave_nothing_behind_on_a_future_that_outlives_them():
    """Each call to the browser also waits on the one future that says the browser has stopped."""

    def events():
        gc.collect()
        return sum(type(each) is threading.Event for each in gc.get_objects())

    never, before = Future(), events()
    for _ in range(500):
        with pytest.raises(DeadlineError):
            Deadline(0).wait_for(never)
    assert events() - before < 250


def test_a_child_has_no_time_while_its_siblings_are_still_being_stopped():
    parent, seen = Deadline(60), []
    first, second = parent.child(), parent.child().child()
    first.on_stop(lambda: seen.append((second.remaining, second.is_cancelled)))
    parent.stop()
    assert seen == [(0, True)]
