"""How each source is doing."""

from collections.abc import Sequence

from ...facts.fetch import Fetch
from ...facts.news import Condition, SourceHealth
from ...facts.settings import Source
from .versions import Read, Trail, good_entries

NO_FIGURES = "the document no longer gives any figure (a wall, an error page or a withdrawn product?)"


def health_of(source: Source, trails: Sequence[Trail], read: Read) -> SourceHealth:
    versions = [entries for trail in trails if (entries := good_entries(trail, read))]
    claims = sum(read(entries[-1].fetch).claims for entries in versions)
    own = next((trail for trail in trails if trail.is_own), Trail(source, source.origin))
    faults = {trail.location: fault for trail in trails if (fault := _fault(trail, read))}
    status: Condition = "ok"
    error = since = None
    if source.paused:
        status = "paused"
    elif not trails:
        status = "pending"
    elif own.location in faults:
        status, (error, since) = "failing", faults[own.location]
    elif faults:
        location, (cause, _) = next(iter(faults.items()))
        status, error = "partial", f"{location}: {cause}"
        error += f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
    elif not claims:
        status, error = "empty", "has never given a claim"
    good = [
        max(fetch.when, after.last_answer or "")
        for fetch, after in zip(own.attempts, own.attempts[1:] + own.attempts[-1:], strict=True)
        if _cause(fetch, own, read) is None
    ]
    return SourceHealth(
        id=source.id,
        location=source.origin,
        status=status,
        trust=source.trust,
        last_good=max(good or [entries[-1].fetch.when for entries in versions], default=None),
        failing_since=since,
        documents=len(versions),
        versions=sum(map(len, versions)),
        claims=claims,
        error=error,
    )


def _fault(trail: Trail, read: Read) -> tuple[str, str] | None:
    """What is wrong now, and since when something has been."""
    attempts = trail.attempts or [entry.fetch for entry in trail.entries]
    fault = None
    for fetch in reversed(attempts):
        if (cause := _cause(fetch, trail, read)) is None:
            break
        fault = (fault[0] if fault else cause, fetch.when)
    return fault


def _cause(fetch: Fetch, trail: Trail, read: Read) -> str | None:
    if fetch.outcome != "document":
        return fetch.error
    summary = read(fetch)
    if summary.claims or summary.document.error:
        return summary.document.error
    return NO_FIGURES if any(read(entry.fetch).claims for entry in trail.entries) else None
