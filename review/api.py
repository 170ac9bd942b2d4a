"""The read-only HTTP API. It gives the same objects as the commands' `--format json`, a page at a time."""

from typing import Annotated, Any, Literal, get_args
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from ..facts.base import Model
from ..facts.claim import Claim, Subject
from ..facts.errors import UsageError
from ..facts.finding import Kind, Severity
from ..facts.news import SourceHealth
from ..flows.changes import changes_since
from ..flows.queries import FactQuery, Workspace, all_known, exported, name_subjects, unknown_publishers
from ..reports.changes import ChangesResult
from ..reports.export import FactsResult
from ..reports.history import HistoryResult
from ..reports.outputs import FindingsResult, Output
from ..reports.selection import parse_statuses
from ..reports.wide import WideResult, load_layout
from .desk import AtDesk, Desk

DESCRIPTION = "The facts and findings of one workspace, read-only. Follow `next` until it is null."
MAX_LIMIT = 1000
SQL_INTEGER = 2**53


class Problem(Model):
    detail: str


router = APIRouter(prefix="/api", responses={"4XX": {"model": Problem, "description": "What is wrong"}})

Subjects = Annotated[tuple[str, ...], Query(description="A product's name or id. May be repeated.")]
Publishers = Annotated[tuple[str, ...], Query(description="Who states it. May be repeated.")]
Metrics = Annotated[tuple[str, ...], Query(description="Such as compute:bf16:dense. May be repeated.")]
Statuses = Annotated[
    tuple[str, ...],
    Query(description="verified, stated, disputed, superseded or all. Default: all but superseded."),
]
Limit = Annotated[int, Query(ge=1, le=MAX_LIMIT, description="How many to give, up to 1,000.")]
AsOf = Annotated[str | None, Query(description="A year, month or day: 2026, 2026-06 or 2026-06-15.")]


class Paged(Output):
    total: int = Field(description="How many match, on all pages.")
    limit: int
    offset: int
    next: str | None = Field(description="The address of the next page; null on the last.")


class FactsPage(FactsResult, Paged):
    pass


class WidePage(WideResult, Paged):
    pass


class ChangesPage(ChangesResult):
    next: str | None = Field(description="The address of the next page; null on the last.")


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
        limit: Limit = 100,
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
    return [subject.id for subject in all_known(named)]


def _query(
    desk: Desk, subjects: tuple[str, ...], publishers: tuple[str, ...], as_of: str | None
) -> FactQuery:
    """A misspelt name must not pass for a product or a publisher without facts."""
    _subject_ids(desk, subjects)
    _check_publishers(desk, publishers)
    return FactQuery(desk.store, subjects, as_of)


def _check_publishers(desk: Desk, names: tuple[str, ...]) -> None:
    if unknown := unknown_publishers(desk.store, names):
        raise UsageError(unknown[0])


@router.get(
    "/facts", dependencies=_takes("subject", "metric", "status", "publisher", "as_of", "limit", "offset")
)
def facts(
    desk: AtDesk,
    window: InWindow,
    subject: Subjects = (),
    metric: Metrics = (),
    status: Statuses = (),
    publisher: Publishers = (),
    as_of: AsOf = None,
) -> FactsPage:
    """Facts with their values in base units, statuses, sources and quotes."""
    if metric or publisher or as_of:
        query = _query(desk, subject, publisher, as_of)
        found = query.facts(metric, status, publisher)
        return FactsPage.of(found[window.slice], query.subjects, **window.of(len(found)))
    results = desk.results
    page = results.facts(
        subject_id=_subject_ids(desk, subject),
        status=parse_statuses(status),
        limit=window.limit,
        offset=window.offset,
    )
    subjects = results.subjects(ids={fact.subject_id for fact in page.items}).items
    return FactsPage.of(exported(results, page.items), subjects, **window.of(page.total))


@router.get(
    "/wide",
    dependencies=_takes(
        "subject", "metric", "preset", "status", "publisher", "as_of", "halve_sparse", "limit", "offset"
    ),
)
def wide(
    desk: AtDesk,
    window: InWindow,
    subject: Subjects = (),
    metric: Metrics = (),
    preset: Annotated[str | None, Query(description="A named set of columns, such as epoch.")] = None,
    status: Statuses = (),
    publisher: Publishers = (),
    as_of: AsOf = None,
    halve_sparse: Annotated[
        bool, Query(description="true for half of a sparse figure where no dense one is stated.")
    ] = False,
) -> WidePage:
    """A row for each product and a cell for each metric: the best figure, or why there is none."""
    rows = _query(desk, subject, publisher, as_of).wide(
        load_layout(preset, metric), status, publisher, halve_sparse
    )
    return WidePage(products=tuple(rows[window.slice]), **window.of(len(rows)))


@router.get("/changes", dependencies=_takes("since", "limit"))
def changes(
    desk: AtDesk,
    since: Annotated[
        str | None, Query(description="The last answer's cursor. Default: from the beginning.")
    ] = None,
    limit: Limit = 100,
) -> ChangesPage:
    """The facts that were added, changed or removed since a cursor, and the next cursor."""
    result = changes_since(desk.store, since, limit)
    return ChangesPage(**dict(result), next=desk.address(since=result.cursor) if result.more else None)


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
    _check_publishers(desk, publisher)
    return Workspace(desk.store.root).history(subject, metric, as_of=as_of, publisher=publisher)


@router.get("/subjects", dependencies=_takes("search", "limit", "offset"))
def subjects(
    desk: AtDesk,
    window: InWindow,
    search: Annotated[str, Query(description="A name in any usual spelling, part of one, or a vendor.")] = "",
) -> SubjectsPage:
    """The products that the documents name."""
    found = Workspace(desk.store.root).products(search)
    return SubjectsPage(subjects=tuple(found[window.slice]), **window.of(len(found)))


@router.get("/sources", dependencies=_takes("limit", "offset"))
def sources(desk: AtDesk, window: InWindow) -> SourcesPage:
    """Each source's health."""
    health = desk.store.health()
    return SourcesPage(sources=health[window.slice], **window.of(len(health)))


def reference(desk: AtDesk) -> Response:
    """The OpenAPI description as a page."""
    stated = (
        desk.results.facts(status="verified", limit=1).items
        or desk.results.facts(status="stated", limit=1).items
    )
    asked = urlencode({"subject": stated[0].subject, "metric": stated[0].metric}) if stated else ""
    return desk.page(
        "api.html",
        description=desk.request.app.openapi(),
        asked=asked,
        origin=str(desk.request.base_url).rstrip("/"),
        needs_token=bool(desk.request.app.state.access.token),
    )
