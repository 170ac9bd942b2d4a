"""Views for a terminal. All text goes in as `Text` or `Segment`, so none is ever read as markup."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from ..facts.analysis import Analysis
from ..facts.claim import Evidence, Figure
from ..facts.extraction import DocumentInfo
from ..facts.finding import Finding
from . import tables, wording
from .export import export_facts
from .inert import plain
from .wording import Places

COLOURS = {
    "error": "red",
    "warning": "yellow",
    "question": "magenta",
    "info": "cyan",
    "verified": "green",
    "disputed": "red",
    "superseded": "bright_black",
}
GUTTER = 2
WIDEST_PADDING = 60
NARROWEST_LAST_COLUMN = 24
ALIGNED_SHARE = 0.9
"""On a narrow screen, columns are as wide as this share of their cells. Longer ones push on to the right."""


@dataclass(frozen=True)
class _Table:
    """Aligned columns that cut nothing off. rich's own table is too slow for 100,000 rows."""

    lines: list[list[str]]

    def _starts(self, width: int) -> list[int]:
        """Where each column but the first begins."""
        *lengths, last = (sorted(map(cell_len, column)) for column in zip(*self.lines, strict=True))
        widths = [min(column[-1], WIDEST_PADDING) + GUTTER for column in lengths]
        if sum(widths) + min(last[-1], NARROWEST_LAST_COLUMN) > width:
            widths = [column[int(len(column) * ALIGNED_SHARE)] + GUTTER for column in lengths]
        return list(accumulate(widths))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        starts, width = self._starts(options.max_width), options.max_width
        styles = {word: Style(color=colour) for word, colour in COLOURS.items()}
        for number, (*cells, last) in enumerate(self.lines):
            heading, used = None if number else Style(bold=True), 0
            for cell, start in zip(cells, starts, strict=True):
                padded = cell + " " * max(start - used - cell_len(cell), GUTTER)
                used += cell_len(padded)
                yield Segment(padded, heading or styles.get(cell))
            if used + cell_len(last) <= width:
                yield Segment(last + "\n", heading or styles.get(last))
            else:
                yield Segment(_wrapped(last, used, console, width))


def _wrapped(cell: str, used: int, console: Console, width: int) -> str:
    """A last cell wraps within its column; where that is too narrow, it goes on lines of its own."""
    fits = width - used >= NARROWEST_LAST_COLUMN
    indent = used if fits else GUTTER * 2
    lines = [line.plain.rstrip() for line in Text(cell).wrap(console, max(width - indent, 1))]
    return f"\n{' ' * indent}".join(lines if fits else ["", *lines]) + "\n"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> RenderableType:
    return _Table([["" if cell is None else plain(str(cell)) for cell in row] for row in (header, *rows)])


def tables_view(several: Sequence[tables.Rows]) -> RenderableType:
    return Group(*[part for rows in several for part in (Text(), table(*rows))][1:])


def line(text: str, style: str = "", indent: int = 0) -> RenderableType:
    return _indented(Text(plain(text), style), indent)


def _indented(text: Text, indent: int) -> RenderableType:
    return Padding(text, (0, 0, 0, indent), expand=False) if indent else text


def section(title: str, *parts: RenderableType) -> RenderableType:
    return Group(line(title, "bold underline"), *parts, Text())


def labelled(label: str, text: str, indent: int = 2) -> RenderableType:
    return _indented(Text.assemble((f"{label}: ", "dim"), plain(text)), indent)


def quote_view(evidence: Evidence, indent: int = 4) -> RenderableType:
    quote = evidence.quote
    start, end = evidence.highlight or (0, 0)
    parts = (plain(quote[:start]), (plain(quote[start:end]), "bold"), plain(quote[end:]))
    return _indented(Text.assemble("“", *parts, "”", style="italic"), indent)


def figure_view(figure: Figure, places: Places) -> RenderableType:
    about = wording.about(figure, places.of(figure.evidence))
    head = Text.assemble((plain(figure.text), "bold"), "  ", (plain(about), "dim"))
    return Group(_indented(head, 2), quote_view(figure.evidence))


def _remark_view(label: str, lines: Sequence[str]) -> RenderableType:
    if len(lines) == 1:
        return labelled(label, lines[0])
    return Group(labelled(label, ""), *(line(text, indent=4) for text in lines))


def finding_view(finding: Finding, places: Places) -> RenderableType:
    head = Text.assemble(
        (finding.level.upper(), f"bold {COLOURS[finding.level]}"),
        (plain(f"  {finding.kind}  {finding.id}"), "dim"),
    )
    return Group(
        head,
        line(finding.summary, "bold", indent=2),
        *(figure_view(figure, places) for figure in finding.figures),
        *(_remark_view(label, lines) for label, lines in wording.remarks(finding)),
        Text(),
    )


def findings_view(findings: Sequence[Finding], documents: Iterable[DocumentInfo]) -> RenderableType:
    """Alarms and unlike comparisons with their evidence; questions and other notes on a line each."""
    places = Places(documents)
    parts, questions, notes = [], [], []
    for each in findings:
        mark = (
            f" [{each.decision.action}]"
            if each.decision
            else " [reviewers disagree]" * bool(each.disagreement)
        )
        if each.question:
            questions.append((each.id, each.kind, f"{each.summary}. {each.asks}{mark}"))
        elif each.is_alarm or each.kind == "incomparable":
            parts.append(finding_view(each, places))
        else:
            notes.append((each.id, each.kind, each.summary + mark))
    for noun, rows in (("Question", questions), ("Note", notes)):
        parts += [section(f"{noun}s", table(("Id", "Kind", noun), rows))] if rows else []
    return Group(*parts)


def _not_read_view(analysis: Analysis) -> list[RenderableType]:
    lines = [line(f"{location}: {what}") for location, what in wording.not_read(analysis)]
    return [section("Not read", *lines)] if lines else []


def report_view(analysis: Analysis) -> RenderableType:
    """Findings first, then what was confirmed, the facts, and what was not read."""
    parts = [findings_view(analysis.findings, analysis.documents)]
    if held := [check for check in analysis.checks if check.outcome != "fails"]:
        parts.append(section("Checks that hold", table(*tables.checks_brief(held))))
    if facts := export_facts(analysis.facts, analysis.claims, analysis.documents, analysis.subjects):
        parts.append(section("Facts", table(*tables.facts_brief(facts, with_ids=False))))
    return Group(*parts, *_not_read_view(analysis), line(wording.verdict(analysis), "bold"))


def claims_view(analysis: Analysis) -> RenderableType:
    """Each document's claims and unplaced figures."""
    parts = []
    for document, claims, unplaced in wording.by_document(analysis):
        if document.error:
            parts += [line(f"{document.location}: {document.error}"), Text()]
            continue
        body = [table(*tables.claims_brief(claims)) if claims else line(wording.NO_CLAIM)]
        if unplaced:
            body += [Text(), table(*tables.unplaced_brief(unplaced))]
        if document.unread_pages:
            body.append(line(wording.unread_pages(document)))
        parts.append(section(document.location, *body))
    return Group(*parts, line(wording.harvest(analysis), "bold"))
