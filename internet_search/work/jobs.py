"""The work that may run in a worker process. Each job is a message, and `do` answers it with another.

`python -m internet_search.work.jobs` is the worker. This module imports no network code, so that it starts quickly.
"""

import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from internet_search import errors
from internet_search.config.page_arguments import Selection
from internet_search.core.document import Document, Link, Source
from internet_search.excerpts.cut import cut_excerpt
from internet_search.readers.ocr.tesseract import Tesseract
from internet_search.readers.reader import read, read_picture
from internet_search.work.processes.child import serve
from internet_search.work.processes.messages import Message

# The first job of a worker that is started ahead of need. It loads the HTML reader.
WARM_UP = Message(
    {
        "job": "read",
        "source": {"url": "https://example.com/"},
        "options": {"view": "main", "format": "markdown"},
        "reserve": 0,
    },
    [b"<p>Ready.</p>"],
)


class WorkerFaultError(Exception):
    """A bug in a worker. The message is the worker's traceback."""


def do(job: Message) -> Message:
    jobs = {"read": _read, "picture": _picture, "thread": _thread, "excerpt": _excerpt}
    return jobs[job.fields["job"]](job)


def _read(job: Message) -> Message:
    source, ocr = Source(body=job.part(0), **job.fields["source"]), Tesseract(**job.fields.get("ocr", {}))
    earlier = Document.from_bytes(job.part(1)) if len(job.parts) > 1 else None
    stop_at: float = time.monotonic() + job.fields["seconds"] - job.fields["reserve"]
    ran_out_of_time = False

    def out_of_time() -> bool:
        nonlocal ran_out_of_time
        ran_out_of_time = time.monotonic() > stop_at
        return ran_out_of_time

    document = read(source, earlier=earlier, out_of_time=out_of_time, ocr=ocr, **job.fields["options"])
    if job.fields["options"].get("with_links") and document.links is None:
        document = replace(document, links=_links(source, out_of_time))
    return Message({"ran_out_of_time": ran_out_of_time}, [document.to_bytes()])


def _links(source: Source, out_of_time: Callable[[], bool]) -> tuple[Link, ...]:
    """Only the HTML reader gathers links as it reads. A document is worth having even if its links cannot be had."""
    with suppress(errors.InternetSearchError):
        return read(source, view="links", format="text", out_of_time=out_of_time).links or ()
    return ()


def _picture(job: Message) -> Message:
    picture = read_picture(Source(body=job.part(0), **job.fields["source"]), page=job.fields["page"])
    return Message({"warnings": picture.warnings}, [picture.data])


def _thread(job: Message) -> Message:
    from internet_search.sites.thread import Thread
    from internet_search.sites.writer import write_thread

    return Message({}, [write_thread(Thread.from_bytes(job.part(0)), job.fields["format"]).to_bytes()])


def _excerpt(job: Message) -> Message:
    excerpt = cut_excerpt(Document.from_bytes(job.part(0)), Selection(**job.fields["selection"]))
    return Message(vars(excerpt))


def answer(job: Message) -> Message:
    """`do` for a worker, whose exceptions must cross the pipe as text. `raise_failure` raises them again."""
    try:
        return do(job)
    except errors.InternetSearchError as error:
        kind = next(cls for cls in type(error).__mro__ if cls.__module__ == errors.__name__)
        details = {"error_type": error.error_type, "status_code": error.status_code}
        return Message({"failure": {"class": kind.__name__, "message": str(error), "details": details}})
    except MemoryError:
        return Message({"failure": {"class": "MemoryError"}})
    except Exception:  # noqa: BLE001
        return Message({"failure": {"class": "fault", "message": traceback.format_exc()}})


def raise_failure(failure: dict[str, Any]) -> None:
    if failure["class"] == "MemoryError":
        raise MemoryError
    if failure["class"] == "fault":
        raise WorkerFaultError(failure["message"])
    raise getattr(errors, failure["class"])(failure["message"], **failure["details"])


if __name__ == "__main__":
    serve(answer)
