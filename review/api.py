"""The read-only HTTP API. It gives the same objects as the commands' `--format json`, a page at a time."""

from typing import Annotated, Any, Literal, get_args

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from ..facts.base import Model
from ..facts.claim import Claim, Subject
from ..facts.errors import UsageError
from ..facts.finding import Kind, Severity
from ..facts.news import SourceHealth
from ..flows.queries import FactQuery, Workspace, name_subjects
from ..reports.export import FactsResult, export_facts
from ..reports.history import HistoryResult
from ..reports.outputs import FindingsResult, Output
from ..reports.selection import parse_statuses
from .desk import AtDesk, Desk

DESCRIPTION = "The facts and findings of one workspace, read-only. Follow `next` until it is null."
MAX_LIMIT = 1000
SQL_INTEGER = 2**53


class Problem(Model):
    detail: str


router = APIRouter(prefix="/api", responses={"4XX": {"model": Problem, "description": "What is wrong"}})

Subjects = Annotated[tuple[str, ...], Query(description="A product's name or id. May be repeated.")]
Publishers = Annotated[tuple[str, ...], Query(description="Who states it. May be repeated.")]
AsOf = Annotated[str | None, Query(description="A year, month or day: 2026, 2026-06 or 2026-06-15.")]


class Paged(Output):
    total: int = Field(description="How many match, on all pages.")
    limit: int
    offset: int
    next: str | None = Field(description="The address of the next page; null on the last.")


class FactsPage(FactsResult, Paged):
    pass


class FindingsPage(FindingsResult, Paged):
    pass


class ClaimsPage(Paged):
    claims: tuple[Claim, ...]


class SubjectsPage(Paged):
    subjects: tuple[Subject, ...]


class SourcesPage(Paged):
    sources: tuple[SourceHealth, ...]


class Window:
    def __init__(
        self,
        desk: AtDesk,
        limit: Annotated[int, Query(ge=1, le=MAX_LIMIT, description="How many to give, up to 1,000.")] = 100,
        offset: Annotated[int, Query(ge=0, le=SQL_INTEGER, description="How many to skip.")] = 0,
    ) -> None:
        self._desk, self.limit, self.offset = desk, limit, offset
        self.slice = slice(offset, offset + limit)

    def of(self, total: int) -> dict[str, Any]:
        following = self._desk.address(offset=self.slice.stop) if self.slice.stop < total else None
        return {"total": total, "limit": self.limit, "offset": self.offset, "next": following}


InWindow = Annotated[Window, Depends()]


def _takes(*names: str) -> Any:
    """A misspelt filter must not pass for no filter: it would hand over figures that were not asked for."""

    def check(request: Request) -> None:
        if unknown := sorted(set(request.query_params) - set(names)):
            raise UsageError(f"there is no parameter {unknown[0]!r}; there are {', '.join(names)}")

    return [Depends(check)]


def _subject_ids(desk: Desk, names: tuple[str, ...]) -> list[str] | None:
    if not names:
        return None
    named = name_subjects(names, desk.results.subjects().items, desk.vocabulary)
    return [subject.id for subject in named.subjects]


@router.get(
    "/facts", dependencies=_takes("subject", "metric", "status", "publisher", "as_of", "limit", "offset")
)
def facts(
    desk: AtDesk,
    window: InWindow,
    subject: Subjects = (),
    metric: Annotated[
        tuple[str, ...], Query(description="Such as compute:bf16:dense. May be repeated.")
    ] = (),
    status: Annotated[
        tuple[str, ...],
        Query(description="verified, stated, disputed, superseded or all. Default: all but superseded."),
    ] = (),
    publisher: Publishers = (),
    as_of: AsOf = None,
) -> FactsPage:
    """Facts with their values in base units, statuses, sources and quotes."""
    if metric or publisher or as_of:
        found = FactQuery(desk.store, subject, as_of).facts(metric, status, publisher)
        return FactsPage(facts=tuple(found[window.slice]), **window.of(len(found)))
    results = desk.results
    page = results.facts(
        subject_id=_subject_ids(desk, subject),
        status=parse_statuses(status),
        limit=window.limit,
        offset=window.offset,
    )
    claims = results.claims(ids={id for fact in page.items for id in fact.claims}).items
    documents = results.documents({claim.evidence.document for claim in claims})
    subjects = results.subjects(ids={fact.subject_id for fact in page.items}).items
    return FactsPage(
        facts=tuple(export_facts(page.items, claims, documents, subjects)), **window.of(page.total)
    )


@router.get(
    "/findings", dependencies=_takes("subject", "state", "severity", "kind", "question", "limit", "offset")
)
def findings(
    desk: AtDesk,
    window: InWindow,
    subject: Subjects = (),
    state: Annotated[Literal["open", "decided", "all"], Query(description="open, decided or all.")] = "open",
    severity: Annotated[
        tuple[Severity, ...], Query(description="error, warning or info. May be repeated.")
    ] = (),
    kind: Annotated[tuple[Kind, ...], Query(description="revision, conflict, rule or incomparable.")] = (),
    question: Annotated[bool | None, Query(description="true for questions only, false for none.")] = None,
) -> FindingsPage:
    """Findings, weightiest first, with the documents that they cite."""
    page = desk.results.findings(
        state=state,
        subject_id=_subject_ids(desk, subject),
        severity=severity or None,
        level={None: None, True: "question", False: get_args(Severity)}[question],
        kind=kind or None,
        limit=window.limit,
        offset=window.offset,
    )
    cited = {figure.evidence.document for finding in page.items for figure in finding.figures}
    return FindingsPage(
        findings=page.items,
        documents=desk.results.documents(cited),
        stale_decisions=desk.results.stale_decisions(),
        **window.of(page.total),
    )


@router.get("/claims", dependencies=_takes("id", "subject", "limit", "offset"))
def claims(
    desk: AtDesk,
    window: InWindow,
    id: Annotated[tuple[str, ...], Query(description="One of a fact's claims. May be repeated.")] = (),
    subject: Subjects = (),
) -> ClaimsPage:
    """What the documents say, each claim with its evidence."""
    ids = _subject_ids(desk, subject)
    page = desk.results.claims(ids=id or None, subject_id=ids, limit=window.limit, offset=window.offset)
    return ClaimsPage(claims=page.items, **window.of(page.total))


@router.get("/history", dependencies=_takes("subject", "metric", "publisher", "as_of"))
def history(
    desk: AtDesk,
    subject: Annotated[str, Query(description="A product's name or id.")],
    metric: Annotated[str, Query(description="Such as memory_bandwidth.")],
    publisher: Publishers = (),
    as_of: AsOf = None,
) -> HistoryResult:
    """What each held version said of one figure."""
    return Workspace(desk.store.root).history(subject, metric, as_of=as_of, publisher=publisher)


@router.get("/subjects", dependencies=_takes("limit", "offset"))
def subjects(desk: AtDesk, window: InWindow) -> SubjectsPage:
    """The products that the documents name."""
    page = desk.results.subjects(limit=window.limit, offset=window.offset)
    return SubjectsPage(subjects=page.items, **window.of(page.total))


@router.get("/sources", dependencies=_takes("limit", "offset"))
def sources(desk: AtDesk, window: InWindow) -> SourcesPage:
    """Each source's health."""
    health = desk.store.health()
    return SourcesPage(sources=health[window.slice], **window.of(len(health)))


def reference(desk: AtDesk) -> Response:
    """The OpenAPI description as a page."""
    return desk.page("api.html", description=desk.request.app.openapi())
