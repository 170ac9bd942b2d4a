"""The queue, the list of questions, and a finding's page."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response
from fastapi.responses import RedirectResponse

from ..facts.finding import Finding
from .desk import PAGE_SIZE, AtOnce, Desk, PageNumber, Paging, only
from .filters import Filters, Sifted
from .forms import local_address
from .questions import answers_to, questions_of

router = APIRouter()

Filtered = Annotated[Filters, Depends()]


@router.get("/")
def queue(desk: AtOnce, filters: Filtered, page: PageNumber = 1, at: int = 0) -> Response:
    return _list(desk, filters, page, at, asking=False)


@router.get("/questions")
def questions(desk: AtOnce, filters: Filtered, page: PageNumber = 1, at: int = 0) -> Response:
    return _list(desk, replace(filters, severity=""), page, at, asking=True)


def _list(desk: Desk, filters: Filters, page: int, at: int, asking: bool) -> Response:
    """`at` is a row, not a finding: once that finding is decided, the next one stands there."""
    sifted = desk.remembered(filters, lambda: Sifted(desk.results, desk.vocabulary, filters))
    ids = sifted.ids(asking)
    paging = Paging(page, len(ids))
    found = desk.results.findings(ids=ids[paging.offset : paging.end]).items
    if ids and not found:
        last, done = (len(ids) - 1) // PAGE_SIZE + 1, desk.request.query_params.get("done")
        return RedirectResponse(desk.address(page=last, at=None, done=done), 303)
    at = max(0, min(at, len(found) - 1))
    return desk.page(
        "queue.html",
        findings=found,
        paging=paging,
        at=at,
        asking=asking,
        asked=questions_of(found, desk.results, desk.vocabulary),
        filters=filters,
        sifted=sifted,
        document=next(iter(desk.results.documents(filters.document)), None),
        stale=desk.results.stale_decisions(),
        troubled=desk.results.troubled_sources(),
        has_claims=bool(found or desk.results.claims(limit=1).items),
        **(_detail(desk, found[at]) if found else {}),
    )


@router.get("/findings/{id}")
def finding(desk: AtOnce, id: str) -> Response:
    found = desk.results.findings(ids=id).items
    if not found and (done := desk.request.query_params.get("done")):
        return RedirectResponse(
            desk.address("/questions" if "asked" in desk.request.query_params else "/", done=done), 303
        )
    shown = only(found, "finding")
    back = desk.address(asked=1 if shown.question else None)
    return desk.page("finding.html", back=back, following=_following(desk, shown), **_detail(desk, shown))


def _following(desk: Desk, finding: Finding) -> str | None:
    """The next open one of its list; after the last, the first."""
    listed = [each for each in desk.results.headings() if (each.level == "question") == finding.question]
    at = next((number for number, each in enumerate(listed) if each.id == finding.id), 0)
    return next((each.id for each in listed[at + 1 :] + listed[:at] if each.state == "open"), None)


@router.get("/findings/{id}/pane")
def pane(desk: AtOnce, id: str, back: str = "/") -> Response:
    shown = only(desk.results.findings(ids=id).items, "finding")
    return desk.page("pane.html", back=local_address(back), **_detail(desk, shown))


def _detail(desk: Desk, finding: Finding) -> dict[str, Any]:
    facts = () if desk.is_interim else desk.results.facts(ids=finding.facts).items
    question = questions_of([finding], desk.results, desk.vocabulary).get(finding.id)
    return {
        "question": question,
        "answers": answers_to(question, desk.results, desk.vocabulary) if question else [],
        "finding": finding,
        "facts": facts,
        "view": desk.view([*finding.figures, *([question.seed] if question else [])], facts),
        "rivals": _rivals(finding),
    }


def _rivals(finding: Finding) -> set[str | None]:
    """The claims of which a reviewer can accept one: two values for one figure, or the figure under test."""
    contested = {"revision": 2, "conflict": 2, "rule": 1, "incomparable": 0}[finding.kind]
    contested = len(finding.figures) if finding.rule == "many-clashes" else contested
    return {figure.claim for figure in finding.figures[:contested]} - {None}
