"""Polling a workspace's sources, host by host."""

from collections import defaultdict
from functools import partial

from ...extractors.readers import SUFFIXES
from ...facts.settings import Settings, Source
from ...sources.manners import Absences
from ...sources.polling import Batch, is_local, poll_batch
from ...store import Store
from ..processes.executor import Executor
from ..processes.threads import side_by_side
from .claims import ClaimCache
from .recording import Recorder

HOSTS_AT_ONCE = 8
SOURCES_A_BATCH = 100
"""A task costs more than a request that is answered "not modified", so one task polls many."""


def fetch_sources(store: Store, claims: ClaimCache, executor: Executor) -> int:
    """Hosts side by side, but one batch of a host at a time, which keeps its rate on a cluster too."""
    settings, secrets = store.settings(), store.secrets()
    recorder, absences = Recorder(store, claims), Absences(store.visits().absences)
    due = [source for source in settings.sources if not source.paused and source.kind != "copies"]
    by_host = defaultdict(list)
    for source in due:
        by_host[_host(source)].append(source)
    executor.count(total=len(due))

    def poll(host: str) -> None:
        waiting = by_host[host]
        while chosen := tuple(waiting[:SOURCES_A_BATCH]):
            batch = Batch(
                settings=Settings(limits=settings.limits, fetch=settings.fetch, sources=chosen),
                visits={source.id: recorder.visits(source) for source in chosen},
                root=store.root,
                suffixes=frozenset(SUFFIXES),
                secrets={
                    s.id: {name: secrets[name] for name in s.variables if name in secrets} for s in chosen
                },
                archives={source.id: recorder.archived(source) for source in chosen if source.history},
                absences=absences,
            )
            polls, learnt = executor.do(
                "fetch here" if is_local(chosen[0]) else "fetch", host, partial(poll_batch, batch)
            )
            absences.take(learnt)
            recorder.commit(list(zip(chosen, polls, strict=False)), dict(absences.until))
            for notice in filter(None, (poll.notice for poll in polls)):
                executor.say(notice)
            executor.count(done=len(polls))
            waiting = waiting[len(polls) :]

    with side_by_side(poll, by_host, HOSTS_AT_ONCE) as results:
        list(results)
    return len(due)


def _host(source: Source) -> str:
    if is_local(source):
        return "local files"
    _, _, rest = str(source.location).partition("://")
    return rest.partition("/")[0].partition("?")[0].rpartition("@")[2] or "other hosts"
