"""The report: one file with no script and no outside asset, so that it can be mailed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from ...facts.analysis import Analysis
from ...facts.claim import Evidence, Subject, Unplaced
from ...facts.errors import DocumentError
from ...facts.extraction import DocumentInfo
from ...facts.fetch import Version
from ...facts.finding import Fact
from ...facts.news import News
from ...facts.vocabulary import Vocabulary, load_vocabulary
from ..wording import new_products, source_news
from .charts import charts
from .pictures import crop_picture
from .templating import environment
from .view import View

MAX_CROPS = 150
"""Keeps the file small enough to mail. Findings come heaviest first; the rest show their quotes."""
MAX_FACTS = 10_000
"""Likewise. Beyond it, the products that are new or have a finding are listed first."""

_NEWS_SECTION = re.compile(r'<section id="new">.*?</section>', re.DOTALL)
_NEW_BADGE = ' <span class="badge new">new</span>'

Content = Callable[[DocumentInfo], bytes | None]
Products = list[tuple[Subject, list[Fact]]]


def render_report(
    analysis: Analysis,
    *,
    content: Content | None = None,
    vocabulary: Vocabulary | None = None,
    news: News | None = None,
    versions: Sequence[Version] = (),
    title: str = "Specification report",
    workspace: str = "",
) -> str:
    """`content` gives the bytes of a PDF that a finding cites, for its crop. `versions` date the charts."""
    documents = {document.id: document for document in analysis.documents}
    every_product = _products(analysis)
    products = _within_limit(every_product, analysis, news)
    anchors = {"finding": {f.id for f in analysis.findings}, "product": {s.id for s, _ in products}}
    view = View(
        vocabulary or load_vocabulary(),
        documents,
        {claim.id: claim for claim in analysis.claims},
        link=lambda kind, id: f"#{kind}-{id}" if id in anchors.get(kind, ()) else None,
        crop=_embedded_crops(documents, content),
        versions=versions,
    )
    undecided = [finding for finding in analysis.findings if finding.decision is None]
    claim_counts = Counter(claim.evidence.document for claim in analysis.claims)
    return (
        environment()
        .get_template("report.html")
        .render(
            title=title,
            workspace=workspace,
            view=view,
            analysis=analysis,
            news=news,
            source_news=source_news(news) if news else [],
            new_products=new_products(news) if news else [],
            new={finding.id for finding in (*news.revisions, *news.findings)} if news else set(),
            alarms=[finding for finding in undecided if finding.is_alarm],
            questions=[finding for finding in undecided if finding.question],
            notes=[finding for finding in undecided if finding.level == "info"],
            decided=[finding for finding in analysis.findings if finding.decision],
            charts=charts(analysis.findings, analysis.facts, analysis.documents, versions),
            products=products,
            product_count=len(every_product),
            statuses=Counter(fact.status for fact in analysis.facts),
            claim_counts=claim_counts,
            unread=[d for d in documents.values() if d.error or d.unread_pages or not claim_counts[d.id]],
            unplaced=_unplaced_by_document(analysis),
        )
    )


def with_source_news(page: str, news: News) -> str:
    """An earlier report of the same analysis, for a run that has no new product or finding to link to."""
    (section,) = _NEWS_SECTION.findall(render_report(Analysis(), news=news))
    return _NEWS_SECTION.sub(lambda _: section, page, count=1).replace(_NEW_BADGE, "")


def _products(analysis: Analysis) -> Products:
    facts: dict[str, list[Fact]] = defaultdict(list)
    for fact in analysis.facts:
        facts[fact.subject_id].append(fact)
    known = {subject.id: subject for subject in analysis.subjects}
    products = [(known.get(id) or Subject(id=id, name=own[0].subject), own) for id, own in facts.items()]
    return sorted(products, key=lambda product: product[0].name.casefold())


def _within_limit(products: Products, analysis: Analysis, news: News | None) -> Products:
    notable = {finding.subject_id for finding in analysis.findings}
    new = {product.id for product in news.products} if news and news.since else set()
    kept, room = set(), MAX_FACTS
    for subject, facts in sorted(products, key=lambda p: (p[0].id not in new, p[0].id not in notable)):
        if room > 0:
            kept.add(subject.id)
            room -= len(facts)
    return [(subject, facts) for subject, facts in products if subject.id in kept]


def _unplaced_by_document(analysis: Analysis) -> dict[str, list[Unplaced]]:
    figures: dict[str, list[Unplaced]] = defaultdict(list)
    for figure in analysis.unplaced:
        figures[figure.evidence.document].append(figure)
    return figures


def _embedded_crops(
    documents: Mapping[str, DocumentInfo], content: Content | None
) -> Callable[[Evidence], str | None]:
    embedded = 0

    @lru_cache(maxsize=4)
    def bytes_of(document: str) -> bytes | None:
        return content(documents[document]) if content and document in documents else None

    def crop(evidence: Evidence) -> str | None:
        nonlocal embedded
        if not evidence.box or embedded >= MAX_CROPS or not (pdf := bytes_of(evidence.document)):
            return None
        embedded += 1
        try:
            return crop_picture(pdf, evidence.page or 1, evidence.box, evidence.quote).data_address
        except DocumentError:
            return None

    return crop
