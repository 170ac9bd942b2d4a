"""Each alarm at its line and column, and the comments that excuse one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from ...facts.analysis import Analysis
from ...facts.claim import Claim, Evidence, Unplaced
from ...facts.extraction import DocumentInfo
from ...facts.finding import Finding
from ..wording import basis, joined, position
from .results import Alarm, Verdict

LINES_SEARCHED = 12
"""A reader may know only where a figure's paragraph or cell begins."""

_OPENER = r"(?:<!--|\{/\*|\.\.|#|%|//)"
_COMMENT = re.compile(rf"{_OPENER}\s*specproof:\s*ignore(?![\w-])", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_MARKUP = r"(?:\s|[*_`~]|&#?\w{2,8};|</?\w{1,12}>){0,6}"
_LINK_OR_TAG = re.compile(r"\]\([^()\s]*\)|<[a-zA-Z!][^<>]*>")

Source = Callable[[DocumentInfo], str | None]
"""A document's text as it stands in its file, if it is a text file."""


class Position(NamedTuple):
    line: int | None
    column: int | None = None
    end_column: int | None = None


class _File:
    def __init__(self, text: str | None, figures: Sequence[Claim | Unplaced]) -> None:
        self._lines = text.split("\n") if text else []
        self._positions: dict[object, Position] = {}
        reached: dict[int, int] = {}
        in_order = sorted(
            (f.evidence for f in figures), key=lambda e: (e.block or 0, e.cell or (), e.span or ())
        )
        for evidence in in_order:
            if evidence.position not in self._positions:
                self._positions[evidence.position] = self._search(evidence, reached)

    def _search(self, evidence: Evidence, reached: dict[int, int]) -> Position:
        """A line may print one number twice, so each search starts where the last one ended."""
        printed = evidence.quote[slice(*evidence.highlight)] if evidence.highlight else ""
        number = _NUMBER.search(printed)
        patterns = [_MARKUP.join(map(re.escape, printed.split())), number and re.escape(number[0])]
        first = evidence.line or len(self._lines) + 1
        for line in range(first, min(first + LINES_SEARCHED, len(self._lines) + 1)):
            text = self._lines[line - 1]
            for pattern in filter(None, patterns):
                whole = re.compile(rf"(?<![0-9A-Za-z])(?<![0-9]\.){pattern}(?![0-9]|\.[0-9])")
                hidden = [each.span() for each in _LINK_OR_TAG.finditer(text)] if len(text) < 5000 else []
                for found in whole.finditer(text, reached.get(line, 0)):
                    if not any(start <= found.start() < end for start, end in hidden):
                        reached[line] = found.end()
                        return Position(line, found.start() + 1, found.end() + 1)
        return Position(evidence.line)

    def locate(self, evidence: Evidence) -> Position:
        return self._positions.get(evidence.position) or self._search(evidence, {})

    def excuses(self, evidence: Evidence) -> bool:
        """A comment on its line does, and one that has the last line with any text above it to itself."""
        line = self.locate(evidence).line
        if not line or line > len(self._lines):
            return False
        above = next((text for text in reversed(self._lines[: line - 1]) if text.strip()), "")
        return bool(_COMMENT.search(self._lines[line - 1]) or _COMMENT.match(above.strip()))


class _Raised(NamedTuple):
    rule: str
    severity: Literal["error", "warning"]
    about: str
    message: str
    at: Sequence[Evidence]
    """Where to show it, and then the other places at which a comment excuses it."""
    finding: str | None = None


def cited(verdict: Verdict) -> str:
    """The fact's status, quote and source."""
    fact = verdict.fact
    return f"{fact.status}: “{fact.quote}” ({joined(fact.source, position(fact))})" if fact else ""


def _of_verdict(verdict: Verdict) -> _Raised:
    about = " ".join(filter(None, (verdict.subject, verdict.metric, basis(verdict.qualifiers), verdict.text)))
    parts = (verdict.summary, verdict.reason, verdict.cause, f"The fact is {cited(verdict)}")
    severity: Literal["error", "warning"] = "error" if verdict.verdict == "differs" else "warning"
    return _Raised(verdict.verdict, severity, about, ". ".join(filter(None, parts)), [verdict.evidence])


def _of_finding(finding: Finding) -> _Raised:
    """Of two values for one figure, the second is the newer or the less trusted."""
    figures = finding.figures[:2][::-1] if finding.kind in ("conflict", "revision") else finding.figures[:1]
    words = (finding.subject, finding.metric, basis(finding.qualifiers), figures[0].text)
    return _Raised(
        finding.rule,
        "error" if finding.severity == "error" else "warning",
        " ".join(filter(None, words)),
        ". ".join(filter(None, (finding.summary, finding.cause))),
        [figure.evidence for figure in figures],
        finding.id,
    )


def _raised(analysis: Analysis, verdicts: Sequence[Verdict]) -> Iterator[_Raised]:
    """A wrong figure also breaks the arithmetic around it, and is still one alarm."""
    wrong = [verdict for verdict in verdicts if verdict.is_alarm]
    yield from map(_of_verdict, wrong)
    explained = {verdict.evidence.position for verdict in wrong}
    right = {verdict.evidence.position for verdict in verdicts if verdict.verdict == "agrees"}
    for finding in analysis.findings:
        places = {figure.evidence.position for figure in finding.figures}
        if finding.is_alarm and explained.isdisjoint(places) and not places <= right:
            yield _of_finding(finding)


def find_alarms(analysis: Analysis, verdicts: Sequence[Verdict], source: Source) -> list[Alarm]:
    """In document order."""
    raised = list(_raised(analysis, verdicts))
    documents = {document.id: document for document in analysis.documents}
    figures: dict[str, list[Claim | Unplaced]] = defaultdict(list)
    printed: list[Claim | Unplaced] = [*analysis.claims, *analysis.unplaced]
    for figure in printed:
        figures[figure.evidence.document].append(figure)
    concerned = {evidence.document for each in raised for evidence in each.at}
    files = {id: _File(source(documents[id]), figures[id]) for id in concerned}
    order = {id: number for number, id in enumerate(documents)}

    def place(each: _Raised) -> tuple[object, ...]:
        at = each.at[0]
        return order[at.document], at.page or 0, at.block or 0, at.cell or (), at.span or ()

    return [
        Alarm(
            key=f"{each.rule}: {each.about}",
            rule=each.rule,
            severity=each.severity,
            message=each.message,
            finding=each.finding,
            file=documents[each.at[0].document].location,
            **files[each.at[0].document].locate(each.at[0])._asdict(),
            evidence=each.at[0],
            excused="comment" if any(files[at.document].excuses(at) for at in each.at) else None,
        )
        for each in sorted(raised, key=place)
    ]
