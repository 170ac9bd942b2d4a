"""Results as complete rows, for CSV."""

from collections.abc import Iterable, Sequence

from ..facts.claim import Claim
from ..facts.finding import Fact, Finding
from ..facts.quantity import Quantity, decimal_text
from ..facts.vocabulary import Vocabulary
from .data import number_cell
from .export import ExportedFact
from .history import HistoryEntry
from .tables import Rows
from .wide import Column, Layout, WideRow
from .wording import Places, basis

QUANTITY_COLUMNS = ("value", "unit", "low", "bound", "approximate", "base_value", "base_unit")
CELL_ORIGIN = ("status", "source", "quote")
USUAL_QUALIFIERS = ("format", "sparsity", "engine", "mode", "direction", "per", "of")


def wide_full(products: Iterable[WideRow], layout: Layout, with_sources: bool = False) -> Rows:
    beside = CELL_ORIGIN if with_sources else ()

    def cells(row: WideRow, column: Column) -> list[object]:
        if column.field:
            return [row.described(column.field)]
        cell = row.cells[column.name]
        return [number_cell(cell.value), *(getattr(cell, name) for name in beside)]

    return Rows(
        [
            name
            for c in layout.columns
            for name in (c.name, *(f"{c.name} {n}" for n in beside if not c.field))
        ],
        [[cell for column in layout.columns for cell in cells(row, column)] for row in products],
    )


def _quantity_cells(quantity: Quantity) -> list[object]:
    printed = [number_cell(quantity.value), quantity.unit, number_cell(quantity.low), quantity.bound]
    return [
        *printed,
        "yes" if quantity.approximate else "",
        number_cell(decimal_text(quantity.magnitude)),
        quantity.dimension,
    ]


def _qualifier_columns(vocabulary: Vocabulary) -> list[str]:
    return [*USUAL_QUALIFIERS, *sorted(vocabulary.qualifiers.keys() - USUAL_QUALIFIERS)]


def _qualifier_cells(item: Fact | Claim, columns: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    """`unknown` where the document is silent, but for `per` and `of`: without them, it is the whole."""
    metric = vocabulary.metrics.get(item.metric)
    possible = set(metric.qualifiers if metric else ()) - {"of"}
    return [item.qualifiers.get(name, "unknown" if name in possible else "") for name in columns]


def claims_full(claims: Iterable[Claim], places: Places, vocabulary: Vocabulary) -> Rows:
    qualifiers = _qualifier_columns(vocabulary)
    return Rows(
        (
            "id",
            "subject",
            "metric",
            *qualifiers,
            *QUANTITY_COLUMNS,
            "stance",
            "source",
            "page",
            "line",
            "quote",
            "place",
            "confidence",
            "reason",
            "reader",
        ),
        [
            (
                *(claim.id, claim.subject, claim.metric),
                *_qualifier_cells(claim, qualifiers, vocabulary),
                *_quantity_cells(claim),
                *(claim.stance, places.location(claim.evidence.document)),
                *(claim.evidence.page, claim.evidence.line, claim.evidence.quote, claim.evidence.place),
                *(claim.confidence, claim.reason, claim.reader),
            )
            for claim in claims
        ],
    )


def facts_full(facts: Iterable[ExportedFact], vocabulary: Vocabulary) -> Rows:
    qualifiers = _qualifier_columns(vocabulary)
    origin = (
        "publisher",
        "date",
        "source",
        "page",
        "line",
        "quote",
        "snapshot",
        "place",
        "confidence",
        "rank",
        "superseded_on",
    )
    return Rows(
        (
            "id",
            "subject",
            "vendor",
            "metric",
            *qualifiers,
            *QUANTITY_COLUMNS,
            "status",
            "verified_by",
            *origin,
        ),
        [
            (
                *(fact.id, fact.subject, fact.vendor, fact.metric),
                *_qualifier_cells(fact, qualifiers, vocabulary),
                *_quantity_cells(fact),
                *(fact.status, "; ".join(fact.verified_by)),
                *(getattr(fact, name) for name in origin),
            )
            for fact in facts
        ],
    )


def findings_full(findings: Iterable[Finding], places: Places) -> Rows:
    """The figure under test, the one that it is set against, and then any further inputs."""
    sides = [f"{name}{side}" for side in ("", "_2") for name in ("figure", "source", "quote")]
    heading = ("id", "severity", "kind", "rule", "subject", "metric", "summary", "cause")
    rows = []
    for finding in findings:
        cited = [
            cell for f in finding.figures[:2] for cell in (f.text, places.of(f.evidence), f.evidence.quote)
        ]
        rows.append(
            (
                *(getattr(finding, name) for name in heading),
                *cited,
                *[""] * (len(sides) - len(cited)),
                "; ".join(f"{f.text} ({places.of(f.evidence)})" for f in finding.figures[2:]),
                "; ".join(finding.working),
                finding.decision and finding.decision.action,
                finding.asks,
                min((f.confidence for f in finding.figures if f.confidence is not None), default=None),
            )
        )
    return Rows((*heading, *sides, "other_figures", "arithmetic", "decision", "question", "confidence"), rows)


def history_full(entries: Iterable[HistoryEntry]) -> Rows:
    when = ("date", "dated_by", "until", "subject", "metric")
    origin = (
        "publisher",
        "source",
        "page",
        "line",
        "quote",
        "snapshot",
        "corrected_by",
        "place",
        "confidence",
        "status",
    )
    return Rows(
        (*when, "basis", *QUANTITY_COLUMNS, *origin),
        [
            (
                *(getattr(entry, name) for name in when),
                basis(entry.qualifiers),
                *_quantity_cells(entry),
                *(getattr(entry, name) for name in origin),
            )
            for entry in entries
        ],
    )
