"""Markdown reports."""

from collections.abc import Iterable, Sequence

from ..facts.analysis import Analysis
from ..facts.extraction import DocumentInfo
from ..facts.finding import Finding
from ..facts.news import News
from . import tables, wording
from .export import export_facts
from .inert import markdown as inert
from .wording import Places


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [["" if cell is None else inert(str(cell)) for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def document(*blocks: str) -> str:
    return "\n\n".join(block for block in blocks if block) + "\n"


def _finding(finding: Finding, places: Places) -> list[str]:
    figures = [
        f"- **{inert(figure.text)}**, {inert(wording.about(figure, places.of(figure.evidence)))}\n"
        f"  > “{inert(figure.evidence.quote)}”"
        for figure in finding.figures
    ]
    remarks = [
        f"- {label}:" + "".join(("\n  - " if len(lines) > 1 else " ") + inert(line) for line in lines)
        for label, lines in wording.remarks(finding)
    ]
    return [
        f"### {finding.level.capitalize()}: {inert(finding.summary)}",
        inert(f"Kind {finding.kind}, rule {finding.rule}, id {finding.id}."),
        "\n".join(figures + remarks),
    ]


def render_findings(findings: Sequence[Finding], documents: Iterable[DocumentInfo]) -> str:
    places = Places(documents)
    blocks = [block for finding in findings for block in _finding(finding, places)]
    return document("## Findings", *(blocks or ["None."]))


def _news(news: News) -> list[str]:
    if news.is_empty:
        return [wording.news_title(news)]
    lists = {
        "New products": wording.new_products(news),
        "Changed figures": [finding.summary for finding in news.revisions],
        "New findings": [finding.summary for finding in news.findings],
        "Sources": [text for text, _ in wording.source_news(news)],
    }
    blocks = [f"## {wording.news_title(news)}"]
    for title, lines in lists.items():
        if lines:
            blocks += [f"### {title}", "\n".join(f"- {inert(line)}" for line in lines)]
    return blocks


def with_news(report: str, news: News) -> str:
    """A report that opens, below its title, with what is new."""
    title, _, rest = report.partition("\n\n")
    return "\n\n".join((title, *_news(news), *map(inert, wording.spent(news)), rest))


def render_report(analysis: Analysis) -> str:
    """The findings, what was confirmed, the facts, and what was not read."""
    blocks = ["# Specification report", wording.verdict(analysis)]
    if analysis.claims:
        blocks.append(render_findings(analysis.findings, analysis.documents).rstrip())
    if held := [check for check in analysis.checks if check.outcome != "fails"]:
        blocks += ["## Checks that hold", table(*tables.checks_brief(held))]
    if facts := export_facts(analysis.facts, analysis.claims, analysis.documents, analysis.subjects):
        blocks += ["## Facts", table(*tables.facts_brief(facts))]
    if unread := wording.not_read(analysis):
        blocks += ["## Not read", table(("Document", "What"), unread)]
    return document(*blocks)


def render_claims(analysis: Analysis) -> str:
    blocks = ["# Claims", wording.harvest(analysis)]
    for info, claims, unplaced in wording.by_document(analysis):
        blocks += [
            f"## {inert(info.location)}",
            table(*tables.claims_brief(claims))
            if claims
            else f"Not read: {inert(info.error or wording.NO_CLAIM)}",
            table(*tables.unplaced_brief(unplaced)) if unplaced else "",
            f"Not read: {wording.unread_pages(info)}" if info.unread_pages else "",
        ]
    return document(*blocks)
