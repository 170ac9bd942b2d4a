"""Findings for comparisons across bases."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ....facts.finding import Severity
from ....facts.statement import Comparison
from ...index.claims import Index
from ...rulebook.intervals import change_text, number_text
from ...wording import listed
from ..discrepancy import Discrepancy, gap_between
from .bases import WHOLE, Mismatch, differ_in_width, like_for_like, part_count
from .sides import Side, entries_of

RULE = "same-basis"


def are_rivals(comparison: Comparison, left: Side, right: Side, index: Index) -> bool:
    """A product set against itself, or a system against its own chip, differs in basis on purpose."""
    if left.entry and right.entry:
        one, other, products = left.entry, right.entry, index.products
        for system, chip in ((one, other), (other, one)):
            if chip.product in products.chips(products.product(system.claim.subject_id), system.document.id):
                return False
        counts = filter(None, (part_count(side, WHOLE, index) for side in (left, right)))
        if comparison.stated and any(count.magnitude == comparison.stated.magnitude for count in counts):
            return False
    return comparison.rivals


def worth_telling(comparison: Comparison, found: Sequence[Mismatch]) -> list[Mismatch]:
    """Where figures merely stand side by side, the only unstated qualifier that matters is sparsity."""
    return [
        each for each in found if comparison.stated or (each.left and each.right) or each.key == "sparsity"
    ]


def unlike_discrepancy(
    comparison: Comparison, left: Side, right: Side, found: Sequence[Mismatch], index: Index
) -> Discrepancy:
    stated, bases = comparison.stated, listed(each.text for each in found)
    what = f"{left.name} against {right.name}"
    summary = (
        f"The stated {stated.text} sets {what}"
        if stated and comparison.kind != "equal"
        else f"The document sets {what}"
    )
    severity, excuse = _severity(comparison, left, right, found)
    unlike = Discrepancy(
        *("incomparable", severity, RULE, f"{summary}: {bases}"),
        cited=entries_of([left, right]),
        shown=[left.figure, right.figure],
        further=[stated] if stated and comparison.kind != "equal" else [],
        gap=gap_between(left.figure.magnitude, right.figure.magnitude),
        working=[f"{each.text}: {each.reason}" for each in found],
        cause=f"Not an alarm: {excuse}" if excuse else f"Different bases: {found[0].reason}",
    )
    if (alike := like_for_like(left, right, found, index)) and alike.right.magnitude:
        ratio = f"{number_text(alike.left.magnitude / alike.right.magnitude, 3)}x"
        if comparison.kind == "percent":
            ratio = change_text(alike.right.magnitude, alike.left.magnitude)
        return replace(unlike, summary=f"{unlike.summary}; like for like it is {ratio}").plus(
            support=[f"Like for like, {alike.text}, which makes it {ratio}"],
            further=[alike.source.figure] if alike.source else [],
        )
    return unlike


def _severity(
    comparison: Comparison, left: Side, right: Side, found: Sequence[Mismatch]
) -> tuple[Severity, str]:
    hidden = [each for each in found if each.key not in comparison.disclosed]
    firm = [each for each in hidden if each.firm]
    if not hidden or (not firm and any(each.firm for each in found)):
        return "info", "the document says itself that the bases differ"
    if not firm:
        return "info", "the figures may share a basis, but the document does not say so"
    if comparison.certainty == "possible":
        return "info", "the document may not mean to set these two figures against each other"
    is_spelled_out = (
        each.key in left.written and each.key in right.written and not differ_in_width(each) for each in firm
    )
    if comparison.stated or any(is_spelled_out):
        return "warning", ""
    return "info", "each figure is labelled, and the document draws no result from the two"


def one_per_cause(found: Iterable[Discrepancy]) -> list[Discrepancy]:
    """A pair that is compared twice is one finding, and so are a table's rows that differ alike."""
    pairs: dict[object, Discrepancy] = {}
    for each in sorted(found, key=lambda each: (not each.is_sure, not each.is_serious, not each.further)):
        products = frozenset(entry.product for entry in each.cited)
        pairs.setdefault((products, frozenset((f.dimension, f.magnitude) for f in each.shown)), each)
    causes: dict[object, Discrepancy] = {}
    for each in pairs.values():
        evidence = each.shown[0].evidence
        cause = (
            evidence.document,
            evidence.block,
            each.severity,
            *each.working,
            *(e.product for e in each.cited),
        )
        if (first := causes.setdefault(cause if evidence.cell else each, each)) is not each:
            causes[cause] = first.plus(support=[each.summary], concerns=each.cited, further=each.shown)
    return list(causes.values())
