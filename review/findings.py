"""The queue, and a finding's page."""

from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from ..facts.finding import Finding
from ..reports.html.view import KINDS
from .desk import PAGE_SIZE, AtDesk, Desk, PageNumber, Paging, only
from .forms import local_address

router = APIRouter()

SEVERITIES = {
    "alarms": "Alarms",
    "error": "Errors",
    "warning": "Warnings",
    "question": "Questions",
    "info": "Notes",
}


@router.get("/")
def queue(
    desk: AtDesk,
    state: Literal["open", "decided", "all"] = "open",
    severity: str = "",
    kind: str = "",
    product: str = "",
    q: str = "",
    page: PageNumber = 1,
    at: int = 0,
) -> Response:
    """`at` is a row, not a finding: once that finding is decided, the next one stands there."""
    found = desk.results.findings(
        state=state,
        level=("error", "warning") if severity == "alarms" else severity or None,
        kind=kind or None,
        subject_id=product or None,
        search=q,
        limit=PAGE_SIZE,
        offset=(page - 1) * PAGE_SIZE,
    )
    if found.total and not found.items:
        last, done = (found.total - 1) // PAGE_SIZE + 1, desk.request.query_params.get("done")
        return RedirectResponse(desk.address(page=last, at=None, done=done), 303)
    at = max(0, min(at, len(found.items) - 1))
    return desk.page(
        "queue.html",
        findings=found.items,
        paging=Paging(page, found.total),
        at=at,
        filters={"state": state, "severity": severity, "kind": kind, "product": product, "q": q},
        product=next(iter(desk.results.subjects(ids=product).items), None) if product else None,
        severities=SEVERITIES,
        kinds=KINDS,
        stale=desk.results.stale_decisions(),
        troubled=desk.results.troubled_sources(),
        has_claims=bool(found.items or desk.results.claims(limit=1).items),
        **(_detail(desk, found.items[at]) if found.items else {}),
    )


@router.get("/findings/{id}")
def finding(desk: AtDesk, id: str) -> Response:
    found = desk.results.findings(ids=id).items
    if not found and (done := desk.request.query_params.get("done")):
        return RedirectResponse(desk.address("/", done=done), 303)
    shown = only(found, "finding")
    return desk.page("finding.html", following=desk.results.next_open_finding(id), **_detail(desk, shown))


@router.get("/findings/{id}/pane")
def pane(desk: AtDesk, id: str, back: str = "/") -> Response:
    shown = only(desk.results.findings(ids=id).items, "finding")
    return desk.page("pane.html", back=local_address(back), **_detail(desk, shown))


def _detail(desk: Desk, finding: Finding) -> dict[str, Any]:
    facts = desk.results.facts(ids=finding.facts).items
    return {
        "finding": finding,
        "facts": facts,
        "view": desk.view(finding.figures),
        "rivals": _rivals(finding),
    }


def _rivals(finding: Finding) -> set[str | None]:
    """The claims of which a reviewer can accept one: two values for one figure, or the figure under test."""
    contested = {"revision": 2, "conflict": 2, "rule": 1, "incomparable": 0}[finding.kind]
    contested = len(finding.figures) if finding.rule == "many-clashes" else contested
    return {figure.claim for figure in finding.figures[:contested]} - {None}
