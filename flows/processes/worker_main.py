"""What runs inside a parsing process: the jobs, and the loop that takes them."""

import hashlib
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import IO, Any

from ... import extractors
from ...extractors import readers
from ...extractors.pipeline import extract_from
from ...extractors.readers.formats import is_pdf
from ...extractors.readers.scans import is_picture
from ...facts.document import Document
from ...facts.errors import DocumentError
from ...facts.extraction import Extraction
from ...facts.limits import Limits
from ...facts.opinions import Hearing
from ...facts.vocabulary import Vocabulary
from .pool import receive, send, wall_seconds

ORPHAN_GRACE_SECONDS = 5
LONGEST_ALARM_SECONDS = 10**8


class Jobs:
    """Each method is a job that `parsing` can ask for by name."""

    vocabulary: Vocabulary
    limits: Limits

    def begin(
        self, content: bytes, location: str, charset: str | None, hearing: Hearing | None
    ) -> Extraction | tuple[int, int]:
        """How many pages and scans there are, to share them out and allow time. Of others, the claims."""
        if is_pdf(content):
            from ...extractors.readers.pdf import page_count, scan_count

            return page_count(content, self.limits), scan_count(content)
        if is_picture(content):
            return 1, 1
        return self.extract(content, location, charset, hearing)

    def extract(
        self, content: bytes, location: str, charset: str | None, hearing: Hearing | None
    ) -> Extraction:
        return extractors.extract(content, location, self.vocabulary, self.limits, charset, hearing)

    def extract_pages(self, content: bytes, location: str, pages: int, hearing: Hearing | None) -> Extraction:
        """A short PDF, whose pages `begin` has counted, or a picture."""
        if is_picture(content):
            return self.extract(content, location, None, hearing)
        from ...extractors.readers.pdf import assemble, read_pages

        document = assemble(read_pages(content, range(pages), self.limits))
        return extract_from(document, hashlib.sha256(content).hexdigest(), location, self.vocabulary, hearing)

    def read(self, content: bytes, location: str, charset: str | None) -> Document:
        return readers.read(content, location, self.limits, charset)

    def read_pages(self, content: bytes, pages: range) -> bytes:
        """Pickled here, since the caller only passes it on."""
        from ...extractors.readers.pdf import read_pages

        return pickle.dumps(read_pages(content, pages, self.limits), pickle.HIGHEST_PROTOCOL)

    def finish(self, parts: list[bytes], sha256: str, location: str, hearing: Hearing | None) -> Extraction:
        from ...extractors.readers.pdf import assemble

        document = assemble([page for part in parts for page in pickle.loads(part)])
        return extract_from(document, sha256, location, self.vocabulary, hearing)


def _restrain(limits: Limits, seconds: float) -> None:
    """The kernel holds the limits of memory and processor time.

    The alarm ends a process whose parent no longer can.
    """
    if sys.platform != "win32":
        import resource

        signal.setitimer(signal.ITIMER_PROF, min(seconds, LONGEST_ALARM_SECONDS))
        signal.alarm(int(min(wall_seconds(seconds), LONGEST_ALARM_SECONDS)) + ORPHAN_GRACE_SECONDS)
        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        wanted = limits.parse_megabytes * 1_000_000
        if sys.platform == "linux" and (hard == resource.RLIM_INFINITY or wanted <= hard):
            resource.setrlimit(resource.RLIMIT_DATA, (wanted, hard))


def _ran_out_of_memory(error: BaseException | None) -> bool:
    """Libraries wrap a `MemoryError` in errors of their own."""
    while error and not isinstance(error, MemoryError):
        error = error.__context__
    return error is not None


def _outcome(job: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[str, Any]:
    try:
        return "done", job(*arguments)
    except Exception as error:
        if _ran_out_of_memory(error):
            return "memory", None
        if isinstance(error, DocumentError):
            return "refused", str(error)
        traceback.print_exc()
        return "refused", f"the reader failed on it ({type(error).__name__}: {str(error)[:200]})"


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[bytes]") -> None:
    """The pipe closes when the parent ends, however it ends; this process then goes at once."""
    try:
        while True:
            inbox.put(receive(requests))
    finally:
        os._exit(0)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A library's stray print must not land among the answers.
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(sys.stdin.buffer, inbox), daemon=True).start()
    jobs = Jobs()
    while True:
        name, arguments, vocabulary, jobs.limits, seconds = pickle.loads(inbox.get())
        if vocabulary:
            jobs.vocabulary = vocabulary
        _restrain(jobs.limits, seconds)
        start = time.process_time()
        outcome = _outcome(getattr(jobs, name), arguments)
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.alarm(0)
        send(answers, (*outcome, time.process_time() - start))
