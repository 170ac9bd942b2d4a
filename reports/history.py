"""What each held version of each source said of one figure."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from pydantic import Field

from ..facts.claim import Claim
from ..facts.extraction import DocumentInfo
from ..facts.fetch import DatedBy, Version
from ..facts.finding import Fact, Status
from ..facts.quantity import Quantity, decimal_text
from .outputs import Output


class HistoryEntry(Quantity):
    """One version of one source states this figure."""

    subject: str
    metric: str
    qualifiers: dict[str, str]
    base_value: str
    base_number: float
    date: str | None = Field(description="From when the version is known to have stood; null if undated.")
    dated_by: DatedBy | None
    known_by: str = Field(description="Its date, or else the day on which it was fetched or filed.")
    until: str | None = Field(description="The date of the source's next version; null for its newest.")
    publisher: str | None
    source: str
    snapshot: str = Field(description="The SHA-256 of the document.")
    snapshot_path: str
    page: int | None
    line: int | None
    place: str | None = None
    quote: str
    estimated: bool
    claim: str
    status: Status | None = Field(description="That of this value today.")
    confidence: float
    corrected_by: str | None = Field(description="The reviewer who corrected how the quote was read.")


class HistoryResult(Output):
    """Oldest first."""

    entries: tuple[HistoryEntry, ...]
    note: str | None = Field(description="Why there is no entry, or none dated in the period asked for.")


def trace(
    claims: Iterable[Claim],
    facts: Iterable[Fact],
    versions: Sequence[Version],
    documents: Iterable[DocumentInfo],
    snapshot_path: Callable[[str], object],
) -> list[HistoryEntry]:
    """`versions` are whole series, each oldest first. A figure that a document repeats is listed once."""
    stated: dict[str, dict[object, Claim]] = defaultdict(dict)
    for claim in claims:
        key = (claim.subject_id, claim.metric, tuple(sorted(claim.qualifiers.items())), claim.magnitude)
        stated[claim.evidence.document].setdefault(key, claim)
    statuses = {id: fact.status for fact in facts for id in fact.claims}
    publishers = {document.id: document.publisher for document in documents}
    entries = [
        HistoryEntry(
            **claim.quantity_fields(),
            **claim.model_dump(include={"subject", "metric", "qualifiers", "confidence"}),
            **claim.evidence.model_dump(include={"page", "line", "place", "quote"}),
            base_value=decimal_text(claim.magnitude),
            base_number=float(claim.magnitude),
            date=version.date,
            dated_by=version.dated_by,
            known_by=version.known_by,
            until=until,
            publisher=publishers.get(version.document),
            source=version.location,
            snapshot=version.sha256,
            snapshot_path=str(snapshot_path(version.sha256)),
            estimated=claim.stance == "estimated",
            claim=claim.id,
            status=statuses.get(claim.id),
            corrected_by=claim.corrected_by,
        )
        for version, until in _with_successors(versions)
        for claim in stated[version.document].values()
    ]
    return sorted(entries, key=lambda entry: entry.known_by)


def _with_successors(versions: Sequence[Version]) -> Iterable[tuple[Version, str | None]]:
    for _, members in groupby(versions, key=lambda version: version.series):
        series = list(members)
        yield from zip(series, [*(version.known_by for version in series[1:]), None], strict=True)


def _by_end_of(date: str | None, period: str) -> bool:
    return date is not None and date[: len(period)] <= period


def _dated(entry: HistoryEntry) -> str:
    return f"dated {entry.date}" if entry.date else "undated"


def answer(
    entries: Sequence[HistoryEntry],
    question: str,
    period: str | None,
    is_wanted: Callable[[str | None], bool],
) -> HistoryResult:
    """For a period: the versions dated in it, and those that still stood at its end. Never a later one."""
    held = [e for e in entries if is_wanted(e.publisher)]
    if not held:
        whose = " from that publisher" if entries else ""
        return HistoryResult(entries=(), note=f"Nothing held{whose} states {question}.")
    if period is None:
        return HistoryResult(entries=tuple(held), note=None)
    by_then = [entry for entry in held if _by_end_of(entry.known_by, period)]
    standing = [e for e in by_then if e.known_by.startswith(period) or not _by_end_of(e.until, period)]
    note = None
    if not by_then:
        note = f"Nothing held on {question} is dated {period} or earlier; the earliest is {_dated(held[0])}."
    elif not standing:
        note = f"No version that stood in {period} states {question}; the last one is {_dated(by_then[-1])}."
    elif not any((entry.date or "").startswith(period) for entry in standing):
        note = f"Nothing held on {question} is dated {period}. This is what was last said before then."
    return HistoryResult(entries=tuple(standing), note=note)
