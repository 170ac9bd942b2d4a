"""Results as short rows, for people to read."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..facts.claim import Claim, Unplaced
from ..facts.finding import Check
from .export import ExportedFact
from .wide import Layout, WideCell, WideRow
from .wording import basis, joined, position, sureness


class Rows(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


def claims_brief(claims: Iterable[Claim]) -> Rows:
    return Rows(
        ("Product", "Metric", "Basis", "Value", "Confidence", "Place", "Quote"),
        [
            (
                claim.subject,
                claim.metric,
                basis(claim.qualifiers),
                claim.text if claim.stance == "asserted" else f"{claim.text} ({claim.stance})",
                sureness(claim.confidence, claim.reason),
                position(claim.evidence),
                _around_figure(claim),
            )
            for claim in claims
        ],
    )


def _around_figure(figure: Claim | Unplaced, reach: int = 45) -> str:
    quote = figure.evidence.quote
    start, end = figure.evidence.highlight or (0, reach)
    start, end = max(0, start - reach), end + reach
    return ("…" if start else "") + quote[start:end] + ("…" if end < len(quote) else "")


def unplaced_brief(figures: Iterable[Unplaced]) -> Rows:
    return Rows(
        ("Not placed", "Why", "Place", "Quote", "Id"),
        [(f.text, f.reason, position(f.evidence), _around_figure(f), f.id) for f in figures],
    )


def checks_brief(checks: Iterable[Check]) -> Rows:
    """A figure that is stated several times is checked each time, and listed once."""
    rows = dict.fromkeys(
        (
            check.subject,
            check.rule,
            check.figures[0].text if check.figures else "",
            check.summary + (" (loosely)" if check.outcome == "holds_loosely" else ""),
        )
        for check in checks
    )
    return Rows(("Product", "Rule", "Stated", "Arithmetic"), list(rows))


def facts_brief(facts: Sequence[ExportedFact], with_ids: bool = True) -> Rows:
    """An id is of use only where there is a workspace to look it up in."""
    folder = _shared_folder([fact.source for fact in facts if fact.source])
    return Rows(
        (
            "Product",
            "Metric",
            "Basis",
            "Value",
            "Status",
            "Confidence",
            *(["Id"] if with_ids else []),
            "Source",
        ),
        [
            (
                *(fact.subject, fact.metric, basis(fact.qualifiers), fact.text, fact.status),
                sureness(fact.confidence),
                *([fact.id] if with_ids else []),
                joined((fact.source or "").removeprefix(folder), position(fact)),
            )
            for fact in facts
        ],
    )


def _shared_folder(locations: Sequence[str]) -> str:
    """The part of every file's path that tells none of them apart. An address stays whole."""
    folders = {os.path.dirname(location) for location in locations if "://" not in location}
    try:
        return os.path.join(os.path.commonpath(list(folders)), "")
    except ValueError:  # No file at all, or absolute paths beside relative ones.
        return ""


def _wide_text(cell: WideCell) -> str:
    return "–" if cell.printed is None else f"½ × {cell.printed}" if cell.halved else cell.printed


def wide_brief(products: Iterable[WideRow], layout: Layout) -> Rows:
    columns = [column for column in layout.columns if column.field not in ("notes", "source")]
    return Rows(
        [column.name for column in columns],
        [
            [row.described(c.field) if c.field else _wide_text(row.cells[c.name]) for c in columns]
            for row in products
        ],
    )


def wide_remarks(products: Iterable[WideRow]) -> Rows:
    return Rows(
        ("Product", "Column", "Gap or note"),
        [
            (row.subject, name, cell.gap or cell.note)
            for row in products
            for name, cell in row.cells.items()
            if cell.gap or cell.note
        ],
    )
