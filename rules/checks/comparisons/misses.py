"""A stated result that does not follow from its figures, and why that might be."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....facts.finding import Check, Severity
from ....facts.statement import Comparison
from ...index.claims import Index
from ...index.entries import MOST_VALUES, Entry
from ...rulebook.agreement import HOLDS
from ..diagnosis import MOST_CAUSES
from ..discrepancy import Discrepancy, Earlier, gap_between
from .results import Outcome, outcome_of, result_text, slips, times
from .sides import Side, entries_of

UNKNOWN_CAUSE = "No usual slip explains it: the result may be mistyped, or left over from earlier figures"


def miss_discrepancy(
    comparison: Comparison,
    left: Side,
    right: Side,
    outcome: Outcome,
    check: Check,
    index: Index,
    earlier: Earlier,
) -> Discrepancy:
    """A result that holds only if it was cut short is a note, unless an older figure fits it better."""
    stated, cited = comparison.stated, entries_of([left, right])
    assert stated is not None
    about = f"{cited[0].label}: " if cited else ""
    if comparison.kind == "equal":
        summary = f"{about}{left.name} and {right.name} are called equal"
    else:
        summary = f"{about}the document states {stated.text}, but {result_text(outcome, stated)}"
    found = Discrepancy(
        *("rule", "error", check.rule, summary[0].upper() + summary[1:] if not about else summary),
        cited=cited,
        shown=check.figures,
        gap=gap_between(stated.magnitude, outcome.value),
        working=check.working,
    )
    revised = ((side, earlier.get(side.entry, ())) for side in (left, right) if side.entry)
    for old in (old for side, olds in revised for old in _fitting(comparison, left, right, side, olds)):
        cause = f"An older figure: this was right when the {old.label} was {old.text}"
        severity: Severity = "warning" if outcome.holds else "error"
        return replace(found, severity=severity, rests_on=[old], further=[old.figure], cause=cause)
    if outcome.holds:
        return replace(
            found, severity="info", cause="Not an alarm: the result is cut short instead of rounded"
        )
    if key := _unstated_basis(comparison, left, right, index):
        cause = f"Not an alarm: only one figure states its {key}, which would explain the gap"
        return replace(found, severity="info", cause=cause)
    causes = [*_other_figures(comparison, left, right, index), *slips(comparison, left.figure, right.figure)]
    cause = "; or ".join(causes[:MOST_CAUSES]) or UNKNOWN_CAUSE
    return replace(found, cause=cause, suspects=cited if causes else ())


def _fitting(
    comparison: Comparison, left: Side, right: Side, side: Side, others: Sequence[Entry]
) -> Iterator[Entry]:
    """The claims that would make the result right in one side's place."""
    for other in others[:MOST_VALUES]:
        pair = (other.figure, right.figure) if side is left else (left.figure, other.figure)
        outcome = outcome_of(comparison, *pair) if other.claim.dimension == side.figure.dimension else None
        if outcome and outcome.verdict is HOLDS:
            yield other


def _other_figures(comparison: Comparison, left: Side, right: Side, index: Index) -> Iterator[str]:
    for side in (left, right):
        if entry := side.entry:
            others = index.values(entry.product, entry.metric)
            others = [
                each for each in others if each.qualifiers.get("format") == entry.qualifiers.get("format")
            ]
            for other in _fitting(comparison, left, right, side, others):
                yield f"it fits another figure: the {other.label} of {other.text} in {other.place}"
                return


def _unstated_basis(comparison: Comparison, left: Side, right: Side, index: Index) -> str | None:
    """A gap of two is a note where only one side says whether it is sparse, or counts both directions."""
    for key, factors in index.bases.data.factors.items():
        one, other = left.qualifiers.get(key), right.qualifiers.get(key)
        if (one is None) == (other is None) or (one or other) not in factors:
            continue
        for factor in index.bases.factors(key, other, one):
            outcome = outcome_of(comparison, times(left.figure, factor), right.figure)
            if outcome and outcome.verdict is HOLDS:
                return key
    return None
