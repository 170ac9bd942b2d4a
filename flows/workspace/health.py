"""How each source is doing."""

import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...facts.fetch import Fetch
from ...facts.news import Condition, SourceHealth
from ...facts.settings import Source
from ...store.claims import MISSING_SNAPSHOT
from .screening import Read, Screened
from .trails import Entry, Trail

SCRIPTS_HINT = "; if scripts draw its figures, watch it with `add ADDRESS --browser`"

IsHeld = Callable[[str | None], bool]


class Fault(NamedTuple):
    cause: str
    since: str
    acceptable: tuple[str | None, ...] = ()
    """The snapshots that a user can accept, which ends the fault."""
    is_failure: bool = True
    """Otherwise the location works, and only its past is damaged."""


def health_of(source: Source, documents: Sequence[Screened], read: Read, is_held: IsHeld) -> SourceHealth:
    stating = [each.versions for each in documents if each.versions]
    claims = sum(read(versions[-1].fetch).claims for versions in stating)
    own = next((each for each in documents if each.trail.is_own), Screened(Trail(source, source.origin)))
    faults = {each.trail.location: fault for each in documents if (fault := fault_of(each, read, is_held))}
    own_fault = faults.get(source.origin)
    status: Condition = "ok"
    error = since = None
    if source.paused:
        status = "paused"
    elif not documents:
        status = "pending"
    elif own_fault and own_fault.is_failure:
        status, error, since = "failing", own_fault.cause, own_fault.since
    elif faults:
        location, fault = next(iter(faults.items()))
        status, error = "partial", f"{location}: {fault.cause}"
        error += f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
    elif not claims:
        status, error = "empty", "has never given a claim"
        if source.location.is_web and own.versions and not (source.browser or source.path):
            error += "" if read(own.versions[-1].fetch).document.pages else SCRIPTS_HINT
    return SourceHealth(
        id=source.id,
        location=source.origin,
        status=status,
        trust=source.trust,
        last_good=_last_good(own, read) or max((each[-1].fetch.when for each in stating), default=None),
        failing_since=since,
        documents=len(stating),
        versions=sum(map(len, stating)),
        claims=claims,
        error=error,
        withheld={at: fault.cause for at, fault in faults.items() if fault.acceptable and fault.is_failure},
    )


def _last_good(own: Screened, read: Read) -> str | None:
    attempts = own.trail.attempts
    pairs = zip(attempts, attempts[1:] + attempts[-1:], strict=True)
    good = (
        max(fetch.when, min(after.last_answer or "", after.when))
        for fetch, after in pairs
        if _cause(fetch, own, read) is None
    )
    return max(good, default=None)


def fault_of(document: Screened, read: Read, is_held: IsHeld) -> Fault | None:
    """What is wrong now, and since when something has been."""
    trail, failures = document.trail, list[Fetch]()
    for fetch in reversed(trail.attempts or [entry.fetch for entry in trail.entries]):
        if _cause(fetch, document, read) is None:
            break
        failures.append(fetch)
    if not failures:
        return _loss(document, read, is_held)
    cause, since = _cause(failures[0], document, read) or "", failures[-1].when
    if failures[0].sha256 not in document.withheld:
        return Fault(cause, since)
    return Fault(f"{cause}; if that is real: {_accept_command(trail)}", since, (failures[0].sha256,))


def _cause(fetch: Fetch, document: Screened, read: Read) -> str | None:
    if fetch.outcome != "document":
        return fetch.error
    return read(fetch).document.error or document.withheld.get(fetch.sha256)


def _loss(document: Screened, read: Read, is_held: IsHeld) -> Fault | None:
    def is_lost(entry: Entry) -> bool:
        is_damaged = read(entry.fetch).document.error == MISSING_SNAPSHOT
        return (is_damaged or not is_held(entry.fetch.sha256)) and entry.fetch.sha256 not in trail.accepted

    trail = document.trail
    if not (lost := [entry.fetch for entry in trail.entries if is_lost(entry)]):
        return None
    what = f"the snapshot {lost[0].sha256} of {lost[0].when[:10]} is missing or damaged"
    cause = f"{what}; restore it, or give it up: {_accept_command(trail)}"
    return Fault(cause, lost[0].when, tuple({fetch.sha256 for fetch in lost}), is_failure=False)


def _accept_command(trail: Trail) -> str:
    return f"specproof sources --accept {shlex.quote(trail.source.id)}"
