"""Bytes to claims, in processes that are killed when they pass the time or memory limit.

Every function here may be called from any thread. All callers share one worker a core.
"""

import hashlib
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, cast

from ...facts.base import digest
from ...facts.document import Document
from ...facts.errors import DocumentError
from ...facts.extraction import DocumentInfo, Extraction
from ...facts.limits import Limits, over_limit
from ...facts.opinions import Hearing
from ...facts.vocabulary import Vocabulary
from .pool import POOL, WorkerDied, WorkerTimedOut, worker_count
from .threads import side_by_side

FEWEST_PAGES_A_JOB = 10
"""Each job opens the PDF and loads its fonts anew, which a shorter range does not repay."""

JOBS_A_WORKER = 4
"""A long PDF is cut into this many ranges for each worker, so that all end at about the same time."""

LONG_PDF_PAGES = 200
SHORTEST_JOB_SECONDS = 0.001


class _Parse:
    """The jobs of one document. They share one time allowance, and the first failure ends them all."""

    def __init__(self, vocabulary: Vocabulary | None, limits: Limits) -> None:
        self.vocabulary, self.limits = vocabulary, limits
        self.allowed = limits.parse_seconds
        self._spent = 0.0
        self._failure: DocumentError | None = None
        self._lock = threading.Lock()
        self._stops = POOL.stops

    def run(self, job: str, *arguments: object) -> Any:
        try:
            # A worker can be killed from outside, which says nothing of the document.
            with suppress(WorkerDied):
                return self._ask(job, arguments)
            return self._ask(job, arguments)
        except WorkerTimedOut:
            failure = over_limit(f"{self.allowed:g} seconds of processor time to read it", "parse_seconds")
        except WorkerDied as death:
            failure = DocumentError(
                f"the reader crashed on it (status {death}): it is damaged, or {self._memory_limit()}"
            )
        except DocumentError as refusal:
            failure = refusal
        self._failure = self._failure or failure
        raise self._failure

    def _memory_limit(self) -> DocumentError:
        return over_limit(f"{self.limits.parse_megabytes} MB of memory to read it", "parse_megabytes")

    def _ask(self, job: str, arguments: tuple[object, ...]) -> Any:
        with POOL.worker() as worker:
            if self._failure or self._stops != POOL.stops:
                outcome, result = "refused", str(self._failure or "interrupted")
            else:
                news = None
                if self.vocabulary and worker.vocabulary != self.vocabulary.fingerprint:
                    news, worker.vocabulary = self.vocabulary, self.vocabulary.fingerprint
                seconds = max(self.allowed - self._spent, SHORTEST_JOB_SECONDS)
                outcome, result, spent = worker.ask((job, arguments, news, self.limits, seconds), seconds)
                with self._lock:
                    self._spent += spent
            if outcome == "memory":
                raise self._memory_limit()  # Inside the loan, so that the pool drops this worker.
        if outcome == "refused":
            raise DocumentError(result)
        return result


def _page_ranges(pages: int, is_slow: bool) -> list[range]:
    jobs = max(1, min(pages if is_slow else pages // FEWEST_PAGES_A_JOB, worker_count() * JOBS_A_WORKER))
    size = max(1, math.ceil(pages / jobs))
    return [range(start, min(start + size, pages)) for start in range(0, pages, size)]


@contextmanager
def _sparing_memory() -> Iterator[None]:
    """One worker holds a whole PDF while it joins the pages, and Python would keep that memory afterwards."""
    POOL.dismiss_idle()
    try:
        yield
    finally:
        POOL.dismiss_idle()


def _extract(
    content: bytes,
    location: str,
    vocabulary: Vocabulary,
    limits: Limits,
    charset: str | None,
    hearing: Hearing | None,
) -> Extraction:
    if len(content) > limits.max_bytes:
        raise over_limit(f"{limits.max_megabytes:g} MB", "max_megabytes")
    jobs = _Parse(vocabulary, limits)
    result: Extraction | tuple[int, int] = jobs.run("begin", content, location, charset, hearing)
    if isinstance(result, Extraction):
        return result
    pages, scans = result
    jobs.allowed += pages * limits.parse_seconds_per_page + scans * limits.parse_seconds_per_scan
    ranges = _page_ranges(pages, is_slow=scans > 1)
    if len(ranges) < 2:
        return cast(Extraction, jobs.run("extract_pages", content, location, pages, hearing))
    with side_by_side(lambda part: jobs.run("read_pages", content, part), ranges) as parts:
        drafts = list(parts)
    with _sparing_memory() if pages >= LONG_PDF_PAGES else nullcontext():
        return cast(
            Extraction, jobs.run("finish", drafts, hashlib.sha256(content).hexdigest(), location, hearing)
        )


def failed(location: str, cause: object, content: bytes | None = None) -> Extraction:
    """The record of a document that could not be used."""
    sha256 = None if content is None else hashlib.sha256(content).hexdigest()
    identity = sha256[:12] if sha256 else digest(location)
    return Extraction(document=DocumentInfo(id=identity, location=location, sha256=sha256, error=str(cause)))


def parse(
    content: bytes,
    location: str,
    vocabulary: Vocabulary,
    limits: Limits,
    charset: str | None = None,
    hearing: Hearing | None = None,
) -> Extraction:
    """One document's claims. A failure is `document.error`, never an exception."""
    try:
        return _extract(content, location, vocabulary, limits, charset, hearing)
    except DocumentError as error:
        return failed(location, error, content)


def read_document(content: bytes, info: DocumentInfo, limits: Limits) -> Document:
    """One document's blocks, for showing it. Raises `DocumentError`."""
    return cast(Document, _Parse(None, limits).run("read", content, info.location, info.charset))
