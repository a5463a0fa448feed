"""Decides where the work that needs the CPU runs: in a thread, or in a worker process that can be killed.

Threads get only work that is small and linear in its input, because nothing can stop a thread.
"""

import os
import threading
import time
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.slots import Slots
from internet_search.config.page_arguments import Reading, Selection
from internet_search.config.settings import Settings
from internet_search.core.document import Document, Excerpt
from internet_search.core.urls import NO_NUMBER, site_of
from internet_search.core.wire import Reply
from internet_search.errors import InvalidURLError
from internet_search.excerpts.cut import cut_excerpt
from internet_search.model.loading import PassageModel
from internet_search.readers.media import HEAD_BYTES
from internet_search.readers.ocr.tesseract import Tesseract
from internet_search.readers.reader import needs_worker
from internet_search.work import jobs
from internet_search.work.processes.messages import Message
from internet_search.work.processes.pool import ProcessPool, too_costly

if TYPE_CHECKING:
    from internet_search.excerpts.passages import PassageFinder

_MAX_THREAD_BYTES = 500_000
# A search index is JSON, which is parsed far faster than a worker starts.
_MAX_THREAD_INDEX_BYTES = 4_000_000
_MAX_THREAD_CHARS = 1_200_000
# A text this short is searched at once, and even after the deadline, since that takes milliseconds.
_QUICK_SEARCH_CHARS = 50_000
# A long PDF stops being read while this share of the call's time is left, to search its text and answer.
_ANSWERING_SHARE = 0.25
# Starting a worker costs about this much CPU, so one is started when threads have shared the GIL for this long.
_SECONDS_WORTH_A_WORKER = 0.5


class ReadResult(NamedTuple):
    document: Document
    # The deadline ended the reading, which cannot be resumed.
    is_cut_short: bool = False
    image: bytes | None = None


class Processor:
    def __init__(self, settings: Settings) -> None:
        self._passage_model = PassageModel(settings.passage_model)
        self._ocr = Tesseract.find(settings.ocr, settings.ocr_languages)
        self._finder: PassageFinder | None = None
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._has_spare_cores = cores > 1
        self.slots = Slots(min(max(cores, 2), 4))
        self._search_slots = Slots(2)
        self._pool = ProcessPool(jobs.__name__)
        self._lock = threading.Lock()
        self._contended_seconds = 0.0

    def read(self, reply: Reply, reading: Reading, earlier: Document | None, deadline: Deadline) -> ReadResult:
        """`earlier` is the part of a PDF that has been read already."""
        host, source = site_of(reply.url), _source(reply)
        if reading.view == "image":
            job = Message({"job": "picture", "source": source, "page": _page_number(reading)}, [reply.content])
            result = self._run_in_worker(job, deadline, host)
            return ReadResult(Document("", warnings=tuple(result.fields["warnings"])), image=result.part(0))
        options = {name: getattr(reading, name) for name in ("view", "format", "with_links", "page")}
        fields = {
            "job": "read",
            "source": source,
            "options": options
            | {"wanted_chars": reading.chars}
            | ({"view": "outline"} if reading.is_for_outline else {}),
            "ocr": vars(self._ocr),
            "reserve": _ANSWERING_SHARE * deadline.seconds,
        }
        job = Message(fields, [reply.content, earlier.to_bytes()] if earlier else [reply.content])
        max_bytes = _MAX_THREAD_INDEX_BYTES if reading.view == "index" else _MAX_THREAD_BYTES
        if reply.content.size > max_bytes or needs_worker(reply.media_type, reply.content.read(0, HEAD_BYTES)):
            result = self._run_in_worker(job, deadline, host)
        else:
            result = self._run_small(job, deadline)
        document = Document.from_bytes(result.part(0))
        return ReadResult(document, is_cut_short=result.fields["ran_out_of_time"] and document.resume_at is None)

    def write_thread(self, thread: bytes, format: str, deadline: Deadline, host: str) -> Document:
        """Writes what a site's API gave as a document."""
        job = Message({"job": "thread", "format": format}, [thread])
        if len(thread) > _MAX_THREAD_BYTES:
            return Document.from_bytes(self._run_in_worker(job, deadline, host).part(0))
        return Document.from_bytes(self._run_small(job, deadline).part(0))

    def excerpt(
        self, document: Document, selection: Selection, deadline: Deadline, host: str, model_share: float = 1.0
    ) -> Excerpt:
        """`model_share` is the share of the time left that the passage model may use. With 0 it is not used."""
        query = selection.query
        if not (query or selection.find):
            return cut_excerpt(document, selection)
        finder = self.finder if query and model_share else None
        # The model lives in this process. Ranking watches the deadline, and indexes only part of a huge page.
        needs_model = finder and selection.view != "links" and self._passage_model.is_wanted
        if len(document.text) <= _MAX_THREAD_CHARS or needs_model:
            slot = nullcontext() if len(document.text) <= _QUICK_SEARCH_CHARS else self._search_slots.hold(deadline)
            return cut_excerpt(document, selection, finder, lambda: deadline.remaining, slot, model_share)
        job = Message({"job": "excerpt", "selection": vars(selection)}, [document.to_bytes()])
        excerpt = Excerpt(**self._run_in_worker(job, deadline, host).fields)
        return replace(excerpt, warnings=tuple(excerpt.warnings))

    @property
    def finder(self) -> "PassageFinder":
        from internet_search.excerpts.passages import PassageFinder

        with self._lock:
            self._finder = self._finder or PassageFinder(self._passage_model.embedder)
            return self._finder

    def close(self) -> None:
        self._pool.close()

    def _run_in_worker(self, job: Message, deadline: Deadline, host: str) -> Message:
        return _checked(self._pool.run(job, deadline, host) or _do_here(job, deadline))

    def _run_small(self, job: Message, deadline: Deadline) -> Message:
        """A lone job is cheapest in this thread. Beside others it goes to an idle worker, which has its own GIL."""
        with self.slots.hold(deadline):
            is_alone = self.slots.held == 1 or not self._has_spare_cores
            if not is_alone and (result := self._pool.run_if_idle(job, deadline)):
                return _checked(result)
            began_at = time.monotonic()
            result = _do_here(job, deadline)
            if not is_alone:
                self._count_contention(time.monotonic() - began_at)
            return result

    def _count_contention(self, seconds: float) -> None:
        with self._lock:
            # The first pages wait for imports, which says nothing of the load.
            self._contended_seconds += min(seconds, _SECONDS_WORTH_A_WORKER / 10)
            if self._contended_seconds < _SECONDS_WORTH_A_WORKER:
                return
            self._contended_seconds = 0.0
        self._pool.start_one(jobs.WARM_UP)


def _do_here(job: Message, deadline: Deadline) -> Message:
    """A job's time is counted from its turn, as it is in a worker."""
    return jobs.do(Message(job.fields | {"seconds": deadline.remaining}, job.parts))


def _source(reply: Reply) -> dict[str, Any]:
    return {"url": reply.url, "media_type": reply.media_type, "charset": reply.charset, "cut": reply.cut}


def _page_number(reading: Reading) -> int:
    if reading.page == NO_NUMBER:
        raise InvalidURLError("#page= must be followed by a page's number, as in #page=3.")
    return 1 if reading.page is None else reading.page


def _checked(result: Message) -> Message:
    try:
        if failure := result.fields.get("failure"):
            jobs.raise_failure(failure)
    except MemoryError:
        raise too_costly(is_memory=True) from None
    return result
