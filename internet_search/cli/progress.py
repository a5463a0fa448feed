"""The progress display on stderr. It shows only on a terminal, and leaves nothing behind."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from internet_search.concurrency.calls import Call, current_call


@contextmanager
def progress_display(activity: str) -> Iterator[None]:
    """Shows how many pages the calls made inside the block have read, and how much they have downloaded."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.filesize import decimal
    from rich.progress import BarColumn, Progress, TextColumn

    columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[pages]} {task.fields[size]}")
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        task = display.add_task(activity, total=None, pages="", size="")
        chunk_sizes: list[int] = []

        def show_pages(done: int, total: int) -> None:
            if total > 1:
                display.update(task, completed=done, total=total, pages=f"{done} of {total} pages")

        def show_download(size: int) -> None:
            chunk_sizes.append(size)
            display.update(task, size=decimal(sum(chunk_sizes)))

        token = current_call.set(Call(progress=show_pages, received=show_download))
        try:
            yield
        finally:
            current_call.reset(token)
