"""Products, their facts, and the comparison of several."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from ..facts.claim import Subject
from ..facts.errors import UsageError
from ..flows.queries import FactQuery, name_subjects
from ..flows.workspace import analyse
from ..reports.data import to_csv
from ..reports.records import facts_full
from .comparison import compare
from .desk import PAGE_SIZE, AtDesk, Desk, PageNumber, Paging, link, only

router = APIRouter()

FACTS_A_PAGE = 120
MAX_FINDINGS_LISTED = 5
MAX_REVISIONS_CHARTED = 60
MAX_COMPARED = 8
MAX_SUGGESTIONS = 300
CURRENT = ("verified", "stated", "disputed")
RELATIONS = {
    "provisional_for": "An early name for",
    "variant_of": "A variant of",
    "family": "In the family",
    "built_of": "Built of",
}


@router.get("/products")
def products(desk: AtDesk, q: str = "", page: PageNumber = 1) -> Response:
    statuses = desk.results.fact_counts(None)
    # A name without facts, such as a family that is only mentioned, is listed only when searched for.
    listed = _searched(desk, q) if q.strip() else {subject for subject, _ in statuses}
    found = desk.results.subjects(ids=listed, limit=PAGE_SIZE, offset=(page - 1) * PAGE_SIZE)
    ids = [subject.id for subject in found.items]
    alarms = desk.results.findings(state="open", severity=("error", "warning"), subject_id=ids).items
    return desk.page(
        "products.html",
        subjects=found.items,
        statuses=statuses,
        alarms=Counter(finding.subject_id for finding in alarms),
        paging=Paging(page, found.total),
        q=q,
        view=desk.view(),
    )


def _searched(desk: Desk, words: str) -> set[str]:
    """The products with these words in a name, and the one that they name in any spelling."""
    named = name_subjects([words], desk.results.subjects().items, desk.vocabulary).subjects
    return {subject.id for subject in (*named, *desk.results.subjects(search=words).items)}


@router.get("/products/{id:path}")
def product(desk: AtDesk, id: str, page: PageNumber = 1) -> Response:
    results = desk.results
    found = results.subjects(ids=id).items
    if not found and (named := name_subjects([id], results.subjects().items, desk.vocabulary).subjects):
        return RedirectResponse(
            desk.address(link("product", named[0].id), done=desk.request.query_params.get("done")), 303
        )
    if not found and (done := desk.request.query_params.get("done")):
        return RedirectResponse(desk.address("/products", done=done), 303)
    subject = only(found, "product")
    facts = results.facts(subject_id=id, limit=FACTS_A_PAGE, offset=(page - 1) * FACTS_A_PAGE)
    revisions = results.findings(subject_id=id, kind="revision", limit=MAX_REVISIONS_CHARTED).items
    return desk.page(
        "product.html",
        subject=subject,
        relations=_relations(desk, subject),
        statuses=results.fact_counts([id]),
        findings=results.findings(subject_id=id, state="open", limit=MAX_FINDINGS_LISTED),
        charts=desk.charts(revisions, facts.items),
        facts=facts.items,
        paging=Paging(page, facts.total, FACTS_A_PAGE),
        view=desk.view(facts=facts.items),
    )


def _relations(desk: Desk, subject: Subject) -> list[tuple[str, Subject]]:
    links = {wording: other for name, wording in RELATIONS.items() if (other := getattr(subject, name))}
    known = {other.id: other for other in desk.results.subjects(ids=links.values()).items}
    return [(wording, known[other]) for wording, other in links.items() if other in known]


@router.get("/facts/{id}")
def fact(desk: AtDesk, id: str) -> Response:
    results = desk.results
    shown = only(results.facts(ids=id).items, "fact")
    claims = sorted(
        results.claims(ids=shown.claims[:PAGE_SIZE]).items, key=lambda c: shown.claims.index(c.id)
    )
    return desk.page(
        "fact.html",
        fact=shown,
        claims=claims,
        checks=results.checks(shown.checks[:PAGE_SIZE]),
        findings=results.findings(ids=shown.findings, limit=PAGE_SIZE).items,
        view=desk.view(claims),
    )


@router.get("/facts.csv")
def export(desk: AtDesk) -> Response:
    table = to_csv(*facts_full(FactQuery(desk.store).facts(), desk.vocabulary))
    return Response(table, media_type="text/csv", headers={"Content-Disposition": "attachment"})


@router.get("/compare")
def comparison(desk: AtDesk, product: Annotated[tuple[str, ...], Query()] = ()) -> Response:
    names = [name for name in product if name.strip()]
    if len(names) > MAX_COMPARED:
        raise UsageError(
            f"at most {MAX_COMPARED} products fit side by side; `specproof facts --wide` takes any number"
        )
    known = desk.results.subjects().items
    named = name_subjects(names, known, desk.vocabulary)
    facts = desk.results.facts(subject_id=[subject.id for subject in named.subjects], status=CURRENT).items
    view, bases = desk.view(), analyse.rulebook(desk.store).bases
    return desk.page(
        "compare.html",
        subjects=named.subjects,
        unknown=named.unknown.values(),
        rows=compare(named.subjects, facts, view, bases),
        suggestions=[subject for subject in known if subject not in named.subjects][:MAX_SUGGESTIONS],
        view=view,
    )
