"""One run: fetch, snapshot, read, check, report, notify. Plain functions, which Prefect wraps."""

import threading
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Literal, TypeVar

from ..extractors.readers import SUFFIXES
from ..facts.fetch import Fetch
from ..facts.settings import Settings, Source, is_address
from ..reports.outputs import RunResult
from ..sources.polling import Batch, is_local, poll_batch
from ..store import Store
from .processes.pool import worker_count
from .processes.threads import as_finished
from .publish.notifications import deliver
from .publish.reports import publish
from .workspace import analyse
from .workspace.claims import ClaimCache
from .workspace.fetch import Recorder

HOSTS_AT_ONCE = 8
SOURCES_A_BATCH = 100
"""A task costs more than a request that is answered "not modified", so one task polls many."""

Stage = Literal["fetch", "fetch here", "read"]
_Result = TypeVar("_Result")


class Executor:
    """Does a run's jobs, and hears how it goes. This one does them in the calling thread, in silence."""

    width = worker_count() + 1
    """How many documents to hand out at once."""

    def do(self, stage: Stage, name: str, job: Callable[[], _Result]) -> _Result:
        return job()

    def progress(self, done: int, total: int) -> None:
        """Sources polled and documents read, of those known so far."""

    def say(self, line: str) -> None:
        """Something that the user should hear before the run ends."""


class _Tally:
    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self._done = self._total = 0
        self._lock = threading.Lock()

    def add(self, done: int = 0, total: int = 0) -> None:
        with self._lock:
            self._done, self._total = self._done + done, self._total + total
            self.executor.progress(self._done, self._total)


def run_once(store: Store, executor: Executor | None = None) -> RunResult:
    """Every step commits as it goes, so the next run takes up where a killed one stopped."""
    tally = _Tally(executor or Executor())
    # Runs take turns, or each would fetch and notify. This lock holds up no other writer.
    with store.lock("run", if_busy=partial(tally.executor.say, "Waiting for another run here to end")):
        store.sweep()
        polled = _fetch(store, tally)
        parsed = _read(store, tally)
        analyse.refresh(store)
        news = publish(store)
        return RunResult(
            news=news,
            polled=polled,
            parsed=parsed,
            open_alarms=store.results.counts().open_alarms,
            report=str(store.reports / "report.html"),
            undelivered=tuple(deliver(store)),
        )


def _fetch(store: Store, tally: _Tally) -> int:
    """Hosts side by side, but one batch of a host at a time, which keeps its rate on a cluster too."""
    settings = store.settings()
    recorder = Recorder(store, settings.sources)
    due = [source for source in settings.sources if not source.paused and source.kind != "copies"]
    by_host = defaultdict(list)
    for source in due:
        by_host[_host(source)].append(source)
    tally.add(total=len(due))

    def poll(host: str) -> int:
        waiting = by_host[host]
        while chosen := tuple(waiting[:SOURCES_A_BATCH]):
            visits = {source.id: recorder.visits(source) for source in chosen}
            wanted = Settings(limits=settings.limits, fetch=settings.fetch, sources=chosen)
            job = partial(poll_batch, Batch(wanted, visits, store.root, frozenset(SUFFIXES)))
            polls = tally.executor.do("fetch here" if is_local(chosen[0]) else "fetch", host, job)
            recorder.commit(list(zip(chosen, polls, strict=False)))
            for notice in filter(None, (poll.notice for poll in polls)):
                tally.executor.say(notice)
            tally.add(done=len(polls))
            waiting = waiting[len(polls) :]
        return len(by_host[host])

    return sum(as_finished(poll, by_host, HOSTS_AT_ONCE))


def _host(source: Source) -> str:
    if is_local(source):
        return "local files"
    return source.location.split("/")[2].rpartition("@")[2] if is_address(source.location) else "git remotes"


def _read(store: Store, tally: _Tally) -> int:
    """Parse what the claim cache lacks."""
    cache = ClaimCache(store)
    unread = cache.unread()
    tally.add(total=len(unread))

    def read(fetch: Fetch) -> None:
        cache.read(fetch, lambda job: tally.executor.do("read", fetch.location, job))

    for _ in as_finished(read, unread, tally.executor.width):
        tally.add(done=1)
    if unread:
        store.claims.renew()
        store.claims.keep_only(cache.reader)
    return len(unread)
