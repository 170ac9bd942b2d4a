"""Products, their facts, and the comparison of several."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from ..facts.claim import Subject
from ..facts.finding import Fact
from ..flows.queries import FactQuery, name_subjects, search_products
from ..flows.workspace import analyse
from ..reports.data import to_csv
from ..reports.export import export_facts
from ..reports.html.view import View
from ..reports.records import facts_full
from ..reports.selection import Selector, parse_selector
from ..reports.wide import load_layout, wide_table
from .comparison import compare
from .desk import PAGE_SIZE, AtDesk, Desk, PageNumber, Paging, link, only
from .gaps import why_missing

router = APIRouter()

FACTS_A_PAGE = 120
MAX_FINDINGS_LISTED = 5
MAX_REVISIONS_CHARTED = 60
MAX_COMPARED = 8
CURRENT = ("verified", "stated", "disputed")
RELATIONS = {
    "provisional_for": ("An early name for", "Early names"),
    "variant_of": ("A variant of", "Variants"),
    "family": ("In the family", "Members"),
    "built_of": ("Built of", "In the systems"),
}
"""What a product is of another, and what others are of it."""

Picked = Annotated[tuple[str, ...], Query()]


class KeyFigure(NamedTuple):
    """A cell of the exported table."""

    selector: Selector
    fact: Fact | None
    remark: str


@router.get("/products")
def products(desk: AtDesk, q: str = "", page: PageNumber = 1, product: Picked = ()) -> Response:
    results = desk.results
    statuses = results.fact_counts(None)
    # A name without facts, such as a family that is only mentioned, is listed only when searched for.
    known, with_facts = desk.subjects(), {subject for subject, _ in statuses}
    listed = (
        search_products(q, known, desk.vocabulary) if q.strip() else [s for s in known if s.id in with_facts]
    )
    paging = Paging(page, len(listed))
    found = listed[paging.offset : paging.end]
    shown = [*(each for each in results.subjects(ids=product).items if each not in found), *found]
    alarms = results.findings(state="open", severity=("error", "warning"), subject_id=[s.id for s in shown])
    figures = results.facts(search=q, status=CURRENT, limit=PAGE_SIZE) if q.strip() and not listed else None
    return desk.page(
        "products.html",
        subjects=shown,
        picked=product,
        figures=figures,
        statuses=statuses,
        alarms=Counter(finding.subject_id for finding in alarms.items),
        paging=paging,
        q=q,
        view=desk.view(facts=figures.items if figures else ()),
    )


@router.get("/products/{id:path}")
def product(desk: AtDesk, id: str, page: PageNumber = 1) -> Response:
    results, known = desk.results, desk.subjects()
    found, done = [each for each in known if each.id == id], desk.request.query_params.get("done")
    if not found and (named := name_subjects([id], known, desk.vocabulary).subjects):
        return RedirectResponse(desk.address(link("product", named[0].id), done=done), 303)
    if not found and done:
        return RedirectResponse(desk.address("/products", done=done), 303)
    subject = only(found, "product")
    every, kin = results.facts(subject_id=id).items, _facts_of_kin(desk, subject, known)
    key_figures = _key_figures(subject, [f for f in every if f.status in CURRENT], kin, desk.view())
    paging = Paging(page, len(every), FACTS_A_PAGE)
    facts = [fact for _, group in desk.view().by_metric(every) for fact in group][paging.offset : paging.end]
    revisions = results.findings(subject_id=id, kind="revision", limit=MAX_REVISIONS_CHARTED).items
    return desk.page(
        "product.html",
        subject=subject,
        relations=_relations(subject, known),
        statuses=results.fact_counts([id]),
        findings=results.findings(subject_id=id, state="open", limit=MAX_FINDINGS_LISTED),
        questions=results.findings(subject_id=id, state="open", level="question", limit=0).total,
        charts=desk.charts(revisions, every),
        key_figures=key_figures,
        facts=facts,
        paging=paging,
        view=desk.view(facts=[*facts, *(each.fact for each in key_figures if each.fact)]),
    )


def _relations(subject: Subject, known: Sequence[Subject]) -> list[tuple[str, list[Subject]]]:
    related, own = [], subject.id
    below = [
        each for each in known if own in (each.provisional_for, each.variant_of, each.family, each.built_of)
    ]
    ids = {getattr(subject, name) for name in RELATIONS}
    above = [each for each in known if each.id in ids]
    for name, (upward, downward) in RELATIONS.items():
        related.append((upward, [other for other in above if other.id == getattr(subject, name)]))
        related.append((downward, [other for other in below if getattr(other, name) == subject.id]))
    return [(wording, others) for wording, others in related if others]


def _facts_of_kin(desk: Desk, subject: Subject, known: Sequence[Subject]) -> Sequence[Fact]:
    below = (other.id for other in known if subject.id in (other.variant_of, other.family))
    ids = [*below, *filter(None, (subject.variant_of, subject.family))]
    return desk.results.facts(subject_id=ids, status=CURRENT).items


def _key_figures(subject: Subject, own: Sequence[Fact], kin: Sequence[Fact], view: View) -> list[KeyFigure]:
    """The product's row of `specproof facts --wide`, with what stands in place of a missing figure."""
    (row,) = wide_table(export_facts(own, (), (), ()), [subject], load_layout(None), view.vocabulary)
    figures = []
    for name, cell in row.cells.items():
        selector, remark = parse_selector(name, view.vocabulary), cell.gap or cell.note or ""
        if remark.startswith(("not stated", "only stated")):
            remark = why_missing(selector.metric, selector.qualifiers, own, kin, view)
        figures.append(KeyFigure(selector, next((f for f in own if f.id == cell.fact), None), remark))
    return figures


@router.get("/facts/{id}")
def fact(desk: AtDesk, id: str) -> Response:
    return _fact_page(desk, only(desk.results.facts(ids=id).items, "fact"))


@router.get("/claims/{id}/fact")
def fact_of_claim(desk: AtDesk, id: str) -> Response:
    """Where a decision on a fact's page leads, since a fact's id changes with its value."""
    if found := desk.results.facts_of(id):
        return _fact_page(desk, found[0])
    return RedirectResponse(desk.address("/decisions", done=desk.request.query_params.get("done")), 303)


def _fact_page(desk: Desk, shown: Fact) -> Response:
    results = desk.results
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
def comparison(desk: AtDesk, product: Picked = ()) -> Response:
    names = [name for name in product if name.strip()]
    known = desk.subjects()
    named = name_subjects(names[:MAX_COMPARED], known, desk.vocabulary)
    problems = list(named.unknown.values())
    if left_out := len(names[MAX_COMPARED:]):
        problems.append(
            f"at most {MAX_COMPARED} products fit side by side, which leaves out the last {left_out}"
        )
    facts = desk.results.facts(subject_id=[subject.id for subject in named.subjects], status=CURRENT).items
    kin = {subject.id: _facts_of_kin(desk, subject, known) for subject in named.subjects}
    view, sizes = desk.view(facts=facts), Counter[str]()
    for (subject, _), number in desk.results.fact_counts(None).items():
        sizes[subject] += number
    others = (subject for subject in known if sizes[subject.id] and subject not in named.subjects)
    return desk.page(
        "compare.html",
        subjects=named.subjects,
        relations={subject.id: _relations(subject, known) for subject in named.subjects},
        problems=problems,
        rows=compare(named.subjects, facts, kin, view, analyse.rulebook(desk.store).bases),
        suggestions=sorted(others, key=lambda subject: (subject.kind != "chip", -sizes[subject.id])),
        view=view,
    )
