"""The work that may run in a worker process. Each job is a message, and `do` answers it with another.

`python -m internet_search.fetch.jobs` is the worker. This module imports no network code, so that it starts quickly.
"""

import time
import traceback
from typing import Any

from internet_search import errors
from internet_search.concurrency.processes.child import serve
from internet_search.concurrency.processes.messages import Message
from internet_search.config.page_arguments import PageRequest
from internet_search.core.document import Document, Source
from internet_search.fetch.excerpts import cut_excerpt
from internet_search.readers.reader import read

# The first job of a worker that is started ahead of need. It loads the HTML reader.
WARM_UP = Message(
    {
        "job": "read",
        "source": {"url": "https://example.com/"},
        "options": {"view": "main", "format": "markdown"},
        "stop_at": 0,
    },
    [b"<p>Ready.</p>"],
)


class WorkerFaultError(Exception):
    """A bug in a worker. The message is the worker's traceback."""


def do(job: Message) -> Message:
    return {"read": _read, "excerpt": _excerpt}[job.fields["job"]](job)


def _read(job: Message) -> Message:
    document = read(
        Source(body=job.part(0), **job.fields["source"]),
        earlier=Document.from_bytes(job.part(1)) if len(job.parts) > 1 else None,
        out_of_time=lambda: time.time() > job.fields["stop_at"],
        **job.fields["options"],
    )
    return Message({}, [document.to_bytes()])


def _excerpt(job: Message) -> Message:
    excerpt = cut_excerpt(Document.from_bytes(job.part(0)), PageRequest(**job.fields["request"]))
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
