"""What is new since the last run: the stored analysis against the notices of earlier runs."""

from collections.abc import Sequence
from typing import NamedTuple

from ...facts.base import digest
from ...facts.fetch import now
from ...facts.finding import Fact, Finding
from ...facts.news import NewProduct, News, SourceHealth
from ...reports.inert import plain
from ...store import Results, Store
from ...store.notices import Board, Notice

NOTE = "note"
LONGEST_TITLE = 200
QUOTED_FIGURES = 4


class Announcement(NamedTuple):
    news: News
    notices: list[Notice]
    """To be logged once the report is written, so that a killed run's news is told by the next."""


def announce(store: Store, board: Board) -> Announcement:
    results, when = store.results, now()
    notifies = bool(store.settings().notify.urls)
    products = _new_products(results, board)
    notices = [Notice(when=when, event="raised", key=f"product:{product.id}") for product in products]

    findings = []
    for finding, mark, is_new in _unraised_findings(results, board):
        message = _finding_message(finding, results) if is_new and notifies and finding.is_alarm else {}
        notices.append(Notice(when=when, event="raised", key=f"finding:{finding.id}", mark=mark, **message))
        findings += [finding] if is_new else []

    health = store.health()
    failing = [row for row in health if row.needs_attention]
    worse = [row for row in failing if _has_worsened(row, board.raised.get(f"source:{row.id}"))]
    for row in worse:
        message = _source_message(row) if notifies and row.status != "empty" else {}
        notices.append(Notice(when=when, event="raised", key=f"source:{row.id}", mark=row.status, **message))

    standing = {f"source:{row.id}" for row in failing} | {f"finding:{i}" for i in results.ids("findings")}
    gone = {key: None for key in board.raised if key not in standing and not key.startswith("product:")}
    notices += [Notice(when=when, event="cleared", key=key) for key in gone]
    news = News(
        when=when,
        since=store.visits().last_run,
        products=tuple(products),
        revisions=tuple(finding for finding in findings if finding.kind == "revision"),
        findings=tuple(finding for finding in findings if finding.kind != "revision"),
        failing=tuple(failing),
        newly_failing=tuple(row.id for row in worse),
        recovered=tuple(row.id for row in health if row.status == "ok" and f"source:{row.id}" in gone),
    )
    return Announcement(news, notices)


def _has_worsened(row: SourceHealth, raised: Notice | None) -> bool:
    """One outage is one notice, whatever its errors. A feed that dies after one of its links did is two."""
    return raised is None or raised.mark != row.status


def _new_products(results: Results, board: Board) -> list[NewProduct]:
    unseen = [each for each in results.ids("subjects") if f"product:{each}" not in board.raised]
    subjects = results.subjects(ids=unseen).items
    facts: dict[str, list[Fact]] = {subject.id: [] for subject in subjects}
    for fact in results.facts(subject_id=unseen).items:
        if fact.status != "superseded":
            facts[fact.subject_id].append(fact)
    return [NewProduct(id=s.id, name=s.name, facts=tuple(facts[s.id])) for s in subjects if facts[s.id]]


def _unraised_findings(results: Results, board: Board) -> list[tuple[Finding, str, bool]]:
    """Each with its mark, and whether it is news. A note that has become an alarm is."""
    findings = results.findings().items
    standing = {f"finding:{finding.id}" for finding in findings}
    # A new alias can change a revision's id. Its mark stays, so the old change is not announced again.
    retired = board.cleared_marks | {n.mark for key, n in board.raised.items() if key not in standing}
    unraised = []
    for finding in findings:
        raised = board.raised.get(f"finding:{finding.id}")
        if raised is None or (finding.is_alarm and raised.mark == NOTE):
            mark = _mark(finding)
            is_renamed = finding.kind == "revision" and finding.is_alarm and mark in retired
            unraised.append((finding, mark, not is_renamed and finding.decision is None))
    return unraised


def _mark(finding: Finding) -> str:
    figures = [(figure.evidence.document, figure.value, figure.unit) for figure in finding.figures[:2]]
    return digest(figures) if finding.is_alarm else NOTE


def _finding_message(finding: Finding, results: Results) -> dict[str, str]:
    figures = finding.figures[:QUOTED_FIGURES]
    places = {d.id: d.location for d in results.documents([figure.evidence.document for figure in figures])}
    quotes = [f'{f.text}: "{f.evidence.quote}" ({places.get(f.evidence.document, "")})' for f in figures]
    cause = [f"Likely cause: {finding.cause}"] if finding.cause else []
    lines = [finding.summary, *quotes, *cause, f"More: specproof explain {finding.id}"]
    return _message(f"{finding.kind} in {finding.subject}", lines)


def _source_message(row: SourceHealth) -> dict[str, str]:
    state = "is failing" if row.status == "failing" else "has failing documents"
    kept = [f"Last good fetch: {row.last_good}. Its figures are kept."] if row.versions else []
    return _message(f"source {row.id} {state}", [f"{row.location}: {row.error}", *kept])


def _message(title: str, lines: Sequence[str]) -> dict[str, str]:
    return {"title": f"specproof: {plain(title)}"[:LONGEST_TITLE], "body": "\n".join(map(plain, lines))}
