"""One run: fetch, snapshot, read, check, report, notify. Plain functions, which Prefect wraps."""

from functools import partial

from ..facts.base import digest
from ..facts.opinions import Spending
from ..reports.outputs import RunResult
from ..sources.chat import require_client
from ..store import Store
from .model.workspace import HeardClaims, claim_cache
from .processes.executor import Executor
from .publish.notifications import beat, deliver
from .publish.reports import publish
from .workspace import analyse
from .workspace.claims import ClaimCache
from .workspace.fetch import fetch_sources
from .workspace.trails import trails_of


def run_once(store: Store, executor: Executor | None = None) -> RunResult:
    """Every step commits as it goes, so the next run takes up where a killed one stopped."""
    executor = executor or Executor()
    if store.settings().model:
        require_client()
    # Runs take turns, or each would fetch and notify. This lock holds up no other writer.
    with store.lock("run", if_busy=partial(executor.say, "Waiting for another run here to end")):
        store.sweep()
        store.prepare_for_git()
        claims = claim_cache(store, executor)
        polled = fetch_sources(store, claims, executor)
        spending = _consult(store, claims)
        _read(store, claims)
        analyse.refresh(store)
        news = publish(store, spending)
        return RunResult(
            news=news,
            polled=polled,
            parsed=len(claims.parsed),
            open_alarms=store.results.counts().open_alarms,
            report=str(store.reports / "report.html"),
            undelivered=(*deliver(store), *beat(store)),
        )


def _consult(store: Store, claims: ClaimCache) -> Spending | None:
    return claims.consult(store.settings().model) if isinstance(claims, HeardClaims) else None


def _read(store: Store, claims: ClaimCache) -> None:
    """Parse what the claim cache lacks, and drop from it what the log does not name."""
    log = store.fetches.read()
    trails = trails_of(store.settings().sources, log)
    held = [entry.fetch for of_source in trails.values() for t in of_source.values() for entry in t.entries]
    claims.prepare(held, retry=True)
    if claims.parsed:
        claims.keep_only(log)
    lost = {f.sha256 or "" for f in held if not store.holds(f.sha256) or claims.is_unreadable(f)}
    store.claims.note_losses(digest(sorted(lost)))
