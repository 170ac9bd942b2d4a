"""Verdicts for a terminal, in Markdown and as rows."""

from collections import Counter
from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from .. import markdown
from ..data import number_cell
from ..inert import markdown as inert
from ..inert import plain
from ..tables import Rows
from ..terminal import COLOURS, labelled, line, quote_view, section, table
from ..wording import Places, basis, counted, joined, position, unread_pages
from .alarms import cited
from .results import Alarm, DraftResult, Verdict

EXCUSES = {"comment": "excused by a comment", "baseline": "in the baseline"}


def tally(result: DraftResult) -> str:
    """One line for the whole result. It never lets an unread document pass for a clean one."""
    verdicts = Counter(verdict.verdict for verdict in result.verdicts)
    excuses = Counter(alarm.excused for alarm in result.alarms)
    alarms = joined(
        counted(excuses[None], "alarm"), *(f"{excuses[k]:,} {EXCUSES[k]}" for k in excuses if k is not None)
    )
    counts = ", ".join(f"{name} {verdicts[name]:,}" for name in ("agrees", "outdated", "differs", "unknown"))
    figures = f"Of {counted(len(result.verdicts), 'figure')}: {counts}"
    failed = sum(bool(document.error) for document in result.documents)
    unread = f" {counted(failed, 'document')} could not be checked." if failed else ""
    return f"{alarms}. {figures if result.verdicts else 'No figure was found'}.{unread}"


def where(alarm: Alarm) -> str:
    """As editors and terminals link it."""
    if alarm.line:
        return ":".join(str(part) for part in (alarm.file, alarm.line, alarm.column) if part)
    return joined(alarm.file, position(alarm.evidence))


def _what(verdict: Verdict) -> str:
    return " ".join(filter(None, (verdict.subject, verdict.metric, basis(verdict.qualifiers))))


def _detail(verdict: Verdict) -> str:
    if verdict.verdict == "unknown":
        return verdict.reason or ""
    fact = f"{verdict.expected or verdict.fact.text} is {cited(verdict)}" if verdict.fact else None
    return ". ".join(filter(None, (fact, verdict.reason)))


def _by_document(result: DraftResult) -> list[tuple[str, Rows]]:
    rows: dict[str, list[Sequence[object]]] = {}
    for v in result.verdicts:
        rows.setdefault(v.evidence.document, []).append(
            (position(v.evidence), v.verdict, v.text, _what(v), _detail(v))
        )
    places, header = Places(result.documents), ("Place", "Verdict", "Figure", "Read as", "Fact or reason")
    return [(places.location(document), Rows(header, own)) for document, own in rows.items()]


def _not_read(result: DraftResult) -> list[str]:
    return [
        f"{d.location}: {d.error or unread_pages(d)}" for d in result.documents if d.error or d.unread_pages
    ]


def _alarm_view(alarm: Alarm, verdict: Verdict | None) -> RenderableType:
    head = Text.assemble(plain(where(alarm)), "  ", (alarm.rule, f"bold {COLOURS[alarm.severity]}"))
    parts = [
        head,
        line(verdict.summary if verdict else alarm.message, "bold", indent=2),
        quote_view(alarm.evidence),
    ]
    if verdict:
        remarks = {"Fact": cited(verdict), "Likely cause": verdict.cause, "Note": verdict.reason}
        parts += [labelled(label, text) for label, text in remarks.items() if text]
    return Group(*parts, Text())


def draft_view(result: DraftResult) -> RenderableType:
    """Every figure, and then the alarms, where a terminal leaves them in sight."""
    wrong = {verdict.evidence.position: verdict for verdict in result.verdicts if verdict.is_alarm}
    return Group(
        *(section(location, table(*rows)) for location, rows in _by_document(result)),
        *(_alarm_view(a, wrong.get(a.evidence.position)) for a in result.alarms if not a.excused),
        *map(line, _not_read(result)),
        line(tally(result), "bold"),
    )


def to_markdown(result: DraftResult) -> str:
    alarms = [f"- **{inert(where(a))}**: {inert(a.message)}" for a in result.alarms if not a.excused]
    blocks = ["# Verdicts", tally(result), *(["## Alarms", "\n".join(alarms)] if alarms else [])]
    for location, rows in _by_document(result):
        blocks += [f"## {inert(location)}", markdown.table(*rows)]
    return markdown.document(*blocks, *map(inert, _not_read(result)))


def verdicts_full(result: DraftResult) -> Rows:
    places = Places(result.documents)
    at = ("page", "line", "place", "quote")
    own = ("verdict", "subject", "metric")
    said = ("expected", "cause", "changed", "reason")
    known = ("unit", "status", "source", "quote")
    return Rows(
        ("source", *at, *own, "basis", "value", "unit", *said, "fact_value", *(f"fact_{n}" for n in known)),
        [
            (
                places.location(v.evidence.document),
                *(getattr(v.evidence, name) for name in at),
                *(getattr(v, name) for name in own),
                *(basis(v.qualifiers), number_cell(v.value), v.unit),
                *(getattr(v, name) for name in said),
                v.fact and number_cell(v.fact.value),
                *(v.fact and getattr(v.fact, name) for name in known),
            )
            for v in result.verdicts
        ],
    )
