"""The client for asyncio."""

import asyncio
import contextvars
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar
from weakref import WeakValueDictionary

from internet_search.client import InternetSearch
from internet_search.concurrency.bridge import Bridge
from internet_search.concurrency.calls import Call, current_call
from internet_search.core.urls import site_of

P = ParamSpec("P")
T = TypeVar("T")


def _awaitable(
    method: Callable[Concatenate[InternetSearch, P], T],
) -> Callable[Concatenate["AsyncInternetSearch", P], Coroutine[Any, Any, T]]:
    @wraps(method)
    async def run(self: "AsyncInternetSearch", /, *args: P.args, **kwargs: P.kwargs) -> T:
        self._client._refuse_if_closed()
        async with self._turn(method.__name__, *args, **kwargs):
            return await self._bridge.run(partial(method, self._client, *args, **kwargs))

    return run


def _iterable(
    method: Callable[Concatenate[InternetSearch, P], Iterator[T]],
) -> Callable[Concatenate["AsyncInternetSearch", P], AsyncIterator[T]]:
    @wraps(method)
    def start(self: "AsyncInternetSearch", /, *args: P.args, **kwargs: P.kwargs) -> AsyncIterator[T]:
        call, context = Call(), contextvars.copy_context()
        context.run(current_call.set, call)
        items = context.run(method, self._client, *args, **kwargs)

        async def each() -> AsyncIterator[T]:
            with call.cancellation:
                self._client._refuse_if_closed()
                while (item := await self._bridge.run(lambda: next(items, None))) is not None:
                    yield item
                    self._client._refuse_if_closed()

        return each()

    return start


class AsyncInternetSearch:
    """`InternetSearch` for asyncio: the same settings and methods, awaitable. Cancelling a call stops its work."""

    def __init__(self, **settings: object) -> None:
        self._client = InternetSearch(**settings)
        self._bridge = Bridge(self._client._settings)
        self._turns: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    search = _awaitable(InternetSearch.search)
    fetch_page = _awaitable(InternetSearch.fetch_page)
    fetch_pages = _awaitable(InternetSearch.fetch_pages)
    research = _awaitable(InternetSearch.research)
    crawl = _iterable(InternetSearch.crawl)
    read = _awaitable(InternetSearch.read)
    call_tool = _awaitable(InternetSearch.call_tool)

    async def stats(self) -> dict[str, Any]:
        return self._client.stats()

    async def close(self) -> None:
        self._client.close()
        self._bridge.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _turn(self, method: str, /, *args: object, **kwargs: object) -> AbstractAsyncContextManager[None]:
        """Pages without a timeout are never refused. They queue here, so that a slow host cannot take all threads."""
        if method != "fetch_page" or kwargs.get("timeout"):
            return nullcontext()
        key = asyncio.get_running_loop(), site_of(str(args[0] if args else kwargs.get("url")))
        return self._turns.setdefault(key, asyncio.Semaphore(2 * self._client._settings.max_per_host))
