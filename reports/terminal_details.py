"""Terminal views of a workspace: its queue of findings, a run's news, and one figure's history."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from ..facts.extraction import DocumentInfo
from ..facts.news import News
from . import wording
from .history import HistoryEntry, HistoryResult
from .outputs import FindingsResult, RunResult
from .terminal import findings_view, labelled, line, section, table

TOP = 10
DATED_BY = {
    None: "nothing",
    "name": "its name",
    "given": "given date",
    "printed": "printed date",
    "fetch": "first fetched",
}


def queue_view(result: FindingsResult, hidden: int) -> RenderableType:
    parts = [findings_view(result.findings, result.documents)]
    if result.stale_decisions:
        stale = [
            (d.id, d.action, d.matched.get("summary", d.target), d.who, d.when, d.reason, d.why)
            for d in result.stale_decisions
        ]
        header = ("Id", "Action", "About", "Who", "When", "Reason", "Why not")
        parts.append(section("Decisions that are not applied", table(header, stale)))
    more = f" {hidden:,} decided (--all shows them)." if hidden else ""
    if decided := sum(bool(finding.decision) for finding in result.findings):
        more = f" {decided:,} of them decided."
    return Group(*parts, line(f"{wording.tally(result.findings)}.{more}", "bold"))


def news_view(news: News, documents: Sequence[DocumentInfo]) -> RenderableType:
    """A summary, and the weightiest few of each kind of news."""
    parts = [line(wording.news_title(news), "bold"), Text()]
    if news.products:
        more = _more(len(news.products), "product", "facts")
        parts.append(section("New products", *map(line, wording.new_products(news)[:TOP]), *more))
    found = sorted((*news.revisions, *news.findings), key=lambda finding: -finding.weight)
    for title, is_revision in (("Changed figures", True), ("New findings", False)):
        if top := [finding for finding in found[:TOP] if (finding.kind == "revision") == is_revision]:
            parts += [line(title, "bold underline"), findings_view(top, documents)]
    if found:
        parts += [line(f"New: {wording.tally(found)}."), *_more(len(found), "finding", "findings"), Text()]
    if sources := wording.source_news(news):
        parts.append(section("Sources", *(line(text, "red" if bad else "green") for text, bad in sources)))
    parts += map(line, wording.spent(news))
    return Group(*parts)


def _more(count: int, noun: str, command: str) -> list[RenderableType]:
    rest = wording.counted(count - TOP, f"more {noun}")
    return [line(f"{rest} in the report, and under `specproof {command}`.")] if count > TOP else []


def run_view(result: RunResult, documents: Sequence[DocumentInfo]) -> RenderableType:
    work = (
        f"Asked {wording.counted(result.polled, 'source')}, read {wording.counted(result.parsed, 'document')}"
    )
    return Group(
        news_view(result.news, documents),
        *(line(problem, "red") for problem in result.undelivered),
        line(f"{work}. {wording.counted(result.open_alarms, 'open alarm')}.", "bold"),
        line(f"Report: {result.report}"),
    )


def _entry_view(entry: HistoryEntry) -> RenderableType:
    figure = f"{entry.text} {wording.basis(entry.qualifiers)}".strip()
    span = f"{DATED_BY[entry.dated_by]}, {f'next version {entry.until}' if entry.until else 'newest version'}"
    estimate = " (an estimate)" if entry.estimated else ""
    correction = f" (as corrected by {entry.corrected_by})" if entry.corrected_by else ""
    return Group(
        line(
            f"{entry.date or 'undated'}  {entry.subject} {entry.metric}: {figure}{estimate}{correction}",
            "bold",
        ),
        line(f"“{entry.quote}”", "italic", indent=2),
        labelled("Source", wording.joined(entry.publisher, entry.source, wording.position(entry))),
        labelled("Confidence", wording.sureness(entry.confidence)),
        labelled("Dated by", span),
        labelled("Snapshot", entry.snapshot_path),
        Text(),
    )


def history_view(result: HistoryResult) -> RenderableType:
    return Group(*([line(result.note)] if result.note else []), *map(_entry_view, result.entries))
