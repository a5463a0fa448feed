"""The progress display on stderr. It shows only on a terminal, and leaves nothing behind."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from internet_search.concurrency.calls import Call, current_call


@contextmanager
def progress_display(activity: str) -> Iterator[Callable[[], AbstractContextManager[None]]]:
    """Shows how many pages the calls made inside the block have read, and how much they have downloaded.

    It gives a context manager that takes the display off the screen while something else is printed.
    """
    if not sys.stderr.isatty():
        yield nullcontext
        return
    from rich.console import Console
    from rich.filesize import decimal
    from rich.progress import BarColumn, Progress, TextColumn

    columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[pages]} {task.fields[size]}")
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        task = display.add_task(activity, total=None, pages="", size="")
        downloaded = 0

        def show_pages(done: int, total: int) -> None:
            if total > 1:
                display.update(task, completed=done, total=total, pages=f"{done} of {total} pages")

        def show_download(size: int) -> None:
            nonlocal downloaded
            downloaded += size
            display.update(task, size=decimal(downloaded))

        @contextmanager
        def hidden() -> Iterator[None]:
            display.stop()
            yield
            display.start()

        token = current_call.set(Call(progress=show_pages, received=show_download))
        try:
            yield hidden
        finally:
            current_call.reset(token)
