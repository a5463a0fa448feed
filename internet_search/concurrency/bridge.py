"""Runs blocking calls in a thread pool for async callers, and passes cancellation on to them."""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from internet_search.concurrency.calls import Call, current_call
from internet_search.concurrency.per_process import PerProcess
from internet_search.config.settings import Settings

T = TypeVar("T")

_THREADS_FOR_QUICK_CALLS = 8


class Bridge:
    """Every call that the client admits has a thread to wait in, and a few more serve cache hits and refusals.

    No call therefore queues here behind one that waits for the network. Threads start only on demand.
    """

    def __init__(self, settings: Settings) -> None:
        threads = settings.max_workers + settings.max_queue + _THREADS_FOR_QUICK_CALLS
        self._pool = PerProcess(lambda: ThreadPoolExecutor(threads, thread_name_prefix="internet-search-call"))

    async def run(self, work: Callable[[], T], call: Call | None = None) -> T:
        call = call or Call()
        context = contextvars.copy_context()
        context.run(current_call.set, call)
        with call.cancellation:
            return await asyncio.wrap_future(self._pool.get().submit(context.run, work))

    def close(self) -> None:
        self._pool.get().shutdown(wait=False)
