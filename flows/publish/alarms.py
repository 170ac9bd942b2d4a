"""Which findings are news, and which alarms are owed a message.

A finding's id can change while its cause stays: with an alias, an upgrade, or a merge of two clones. So an
alarm is known by its evidence, and a changed figure by its series and its two values.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from ...facts.base import digest
from ...facts.fetch import TIME, Version
from ...facts.finding import Finding
from ...store import Store
from ...store.notices import Board, Notice
from ..workspace.clock import FEW_RUNS
from .messages import finding_message
from .notifications import is_left_to_another

NOTE = "note"
LONGEST_FLIP = timedelta(days=7)


class Announced(NamedTuple):
    news: list[Finding]
    notices: list[Notice]
    standing: set[str]
    """The keys of the notices that still hold."""


def announce_findings(store: Store, board: Board, when: str) -> Announced:
    findings, versions = store.results.findings().items, store.results.versions()
    unsettled = _unsettled(versions, store, when)
    changes = _changes(findings, versions)
    key_of = {finding.id: key for key, change in changes.items() for finding in change.findings}
    news, notices = [], []
    for finding in findings:
        key, change = f"finding:{finding.id}", key_of.get(finding.id)
        is_waiting = not change and any(f.evidence.document in unsettled for f in finding.figures)
        mark = _mark(finding) if finding.is_alarm and not is_waiting else NOTE
        if (raised := board.raised.get(key)) and (raised.mark != NOTE or mark == NOTE):
            continue
        is_owed = mark != NOTE and mark not in board.marks and finding.decision is None
        message = finding_message(finding, store.results) if is_owed and not change else {}
        notices.append(Notice(when=when, event="raised", key=key, mark=mark, **message))
        # A product's new name changes its findings' ids. Their marks stay, so they are not told again.
        is_told = mark != NOTE and mark in board.marks
        is_told |= bool(change and (not is_owed or _told(board, change) == finding.figures[1].text))
        news += [] if is_told or finding.decision else [finding]
    # A clone that runs now and then takes a flip for a reversal, and would have the sender tell of it.
    judges_returns = not is_left_to_another(store)
    for key, each in changes.items():
        if each.document not in unsettled and (judges_returns or _told(board, key) is None):
            notices += _change_notices(key, each, store, board, when)
    return Announced(news, notices, {*changes, *(f"finding:{finding.id}" for finding in findings)})


def _mark(finding: Finding) -> str:
    return digest([(figure.evidence.document, figure.value, figure.unit) for figure in finding.figures[:2]])


def _told(board: Board, key: str) -> str | None:
    return board.raised[key].mark if key in board.raised else None


def _unsettled(versions: Sequence[Version], store: Store, when: str) -> set[str]:
    """Pages that have just gone back to earlier figures.

    Most will flip again, and nobody needs to hear of it.
    """
    visits, since = store.visits().sources, (datetime.fromisoformat(when) - LONGEST_FLIP).strftime(TIME)
    newest = {version.series: version for version in versions}.values()
    returns = (version for version in newest if version.is_return and version.fetched > since)
    streaks = ((version, visits.get(version.source, {}).get(version.location)) for version in returns)
    return {version.document for version, visit in streaks if not visit or visit.streak < FEW_RUNS}


class Change(NamedTuple):
    """The revisions between two values of one figure, in either direction."""

    findings: list[Finding]
    value: str
    """The one that was stated last."""
    document: str


def _changes(findings: Sequence[Finding], versions: Sequence[Version]) -> dict[str, Change]:
    places = {version.document: version for version in versions}
    grouped = defaultdict(list)
    for finding in (f for f in findings if f.kind == "revision" and f.is_alarm and len(f.figures) > 1):
        values = sorted(figure.text for figure in finding.figures[:2])
        series = places[finding.figures[1].evidence.document].series
        what = (series, finding.rule, finding.subject_id, finding.metric, finding.qualifiers, values)
        grouped[f"change:{digest(*what)}"].append(finding)
    changes = {}
    for key, same in grouped.items():
        same.sort(key=lambda finding: places[finding.figures[1].evidence.document].position)
        new = same[-1].figures[1]
        own = (
            f
            for f in same[-1].figures[:2]
            if places[f.evidence.document].series == places[new.evidence.document].series
        )
        last = max(own, key=lambda figure: places[figure.evidence.document].position)
        changes[key] = Change(same, last.text, last.evidence.document)
    return changes


def _change_notices(key: str, change: Change, store: Store, board: Board, when: str) -> Iterator[Notice]:
    """The mark is the value that was told last."""
    if (told := _told(board, key)) == change.value:
        return
    turns = board.raised[key].turn or 0 if told else 0
    for turn, finding in enumerate(change.findings[-1:] if told else change.findings, turns + 1):
        is_owed = told is not None or (_mark(finding) not in board.marks and finding.decision is None)
        value = change.value if finding is change.findings[-1] else finding.figures[1].text
        message = finding_message(finding, store.results) if is_owed else {}
        yield Notice(when=when, event="raised", key=key, mark=value, turn=turn, **message)
