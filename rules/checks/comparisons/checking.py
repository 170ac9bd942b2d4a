"""Checks what documents say about their own figures: ratios, gains, like for like, and worked sums."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ....facts.base import digest
from ....facts.finding import Check
from ....facts.statement import Arithmetic, Comparison, Statement
from ...index.claims import Index
from ...index.entries import Entry
from ...rulebook.agreement import HOLDS, TRUNCATED
from ...rulebook.intervals import interval_text, meaning_text
from ..discrepancy import Discrepancy, Earlier, figures_of, gap_between
from .arithmetic import check_arithmetic
from .bases import Mismatch, like_for_like, mismatches
from .misses import miss_discrepancy
from .results import WORD_TOLERANCE, Outcome, meaning, outcome_of, result_text
from .sides import Side, entries_of, side_of
from .unlike import are_rivals, one_per_cause, unlike_discrepancy, worth_telling

RULES = {
    "stated-ratio": ("A stated multiple follows from its two figures", "r = a ÷ b"),
    "stated-percent": ("A stated percentage follows from its two figures", "p = 100 × (a ÷ b − 1)"),
    "stated-difference": ("A stated difference follows from its two figures", "d = a − b"),
    "stated-equal": ("Figures that are called equal or unchanged agree", "a = b"),
    "same-basis": (
        "Compared figures share sparsity, format, mode, engine, direction and scope",
        "basis(a) = basis(b)",
    ),
    "written-arithmetic": ("A written-out calculation is right", "a × b = c"),
    "implied-total": ("A total follows from the counts beside it", "nodes × each = total"),
}


@dataclass(frozen=True, eq=False)
class Reading:
    """A comparison, with one of its candidates chosen on each side."""

    comparison: Comparison
    left: Side
    right: Side
    outcome: Outcome | None
    unlike: list[Mismatch]
    assumptions: list[str] = field(default_factory=list)

    @property
    def holds(self) -> bool:
        return self.outcome is not None and self.outcome.holds

    @property
    def table(self) -> tuple[object, ...] | None:
        evidence = self.comparison.stated.evidence if self.comparison.stated else None
        return (evidence.document, evidence.block) if evidence and evidence.cell else None


class Worked(NamedTuple):
    discrepancies: list[Discrepancy]
    checks: list[Check]
    results: list[tuple[Entry, str]]
    """Each claim from which a stated result follows, with that result in words."""


def check_statements(statements: Sequence[Statement], index: Index, earlier: Earlier) -> Worked:
    chosen = (_best_reading(each, index) for each in statements if isinstance(each, Comparison))
    readings = _trusted([reading for reading in chosen if reading])
    checks, found, results = [], [], []
    for reading in map(_as_printed, readings):
        comparison, left, right, outcome = reading.comparison, reading.left, reading.right, reading.outcome
        if not (outcome and comparison.stated):
            continue
        checks.append(check := _check(reading, outcome))
        if not outcome.holds or outcome.verdict.excuse == TRUNCATED:
            found.append(miss_discrepancy(comparison, left, right, outcome, check, index, earlier))
        for entry in entries_of([left, right]) if outcome.holds else ():
            text = f"the stated {comparison.stated.text} in {entry.place}"
            results.append((entry, f"{text}: {result_text(outcome, comparison.stated)}"))
    for written in (each for each in statements if isinstance(each, Arithmetic)):
        if worked := check_arithmetic(written, index):
            checks.append(worked[0])
            found += filter(None, worked[1:])
    unlike = one_per_cause(each for reading in readings for each in _unlike(reading, index))
    return Worked([*found, *unlike], checks, results)


def _as_printed(reading: Reading) -> Reading:
    """A result that is printed with its figures is right or wrong whoever they belong to."""
    stated = reading.comparison.stated
    if stated is None or reading.comparison.certainty != "certain":
        return reading
    left, right = (
        side.unread() if side.figure.evidence.block == stated.evidence.block else side
        for side in (reading.left, reading.right)
    )
    return replace(reading, left=left, right=right)


def _best_reading(comparison: Comparison, index: Index) -> Reading | None:
    """The kindest: one under which the result holds, and then one whose sides are most alike."""
    lefts, rights = ([side_of(each, index) for each in side] for side in (comparison.left, comparison.right))
    readings = []
    for left, right in product(lefts, rights):
        if left.place != right.place and left.figure.dimension == right.figure.dimension:
            found = mismatches(left, right, index) if are_rivals(comparison, left, right, index) else []
            outcome = outcome_of(comparison, left.figure, right.figure)
            readings.append(Reading(comparison, left, right, outcome, worth_telling(comparison, found)))
    best = min(readings, key=_kindness, default=None)
    return _on_one_basis(best, index) if best and best.outcome and not best.holds else best


def _kindness(reading: Reading) -> tuple[object, ...]:
    is_outright = reading.outcome is not None and reading.outcome.verdict is HOLDS
    return not reading.holds, sum(each.firm for each in reading.unlike), len(reading.unlike), not is_outright


def _on_one_basis(reading: Reading, index: Index) -> Reading:
    """A careful author prints unlike figures, and works the result out like for like."""
    found = mismatches(reading.left, reading.right, index)
    alike = like_for_like(reading.left, reading.right, found, index) if found else None
    outcome = outcome_of(reading.comparison, alike.left, alike.right) if alike else None
    if alike and outcome and outcome.verdict is HOLDS:
        outcome = outcome._replace(sum_text=f"{outcome.sum_text}, like for like,")
        assumption = f"The result is taken to be like for like: {alike.text}"
        return Reading(reading.comparison, reading.left, reading.right, outcome, [], [assumption])
    if not alike and any(each.key == "per" for each in found):
        # Without the count of parts, nobody can tell which result the author should have got.
        return replace(reading, outcome=None)
    return reading


def _trusted(readings: Sequence[Reading]) -> list[Reading]:
    """Drops the misses that may be ours. A table none of whose results fit is about something else."""
    tally = Counter(
        (each.table, each.holds)
        for each in readings
        if each.outcome and each.comparison.certainty != "possible"
    )
    kept = []
    for reading in readings:
        certainty = reading.comparison.certainty
        if (certainty == "possible" and _may_be_chance(reading)) or _is_far_fetched(reading):
            continue
        held, missed = tally[reading.table, True], tally[reading.table, False]
        is_trusted = certainty == "certain" and not (reading.table and not held and missed > 2)
        if (
            reading.holds
            or not reading.comparison.stated
            or is_trusted
            or (certainty == "table" and held > missed)
        ):
            kept.append(reading)
    return kept


def _is_far_fetched(reading: Reading) -> bool:
    """A figure from another sentence that makes the result ten times off is not the one meant."""
    stated, outcome = reading.comparison.stated, reading.outcome
    if stated is None or outcome is None or reading.holds or stated.evidence.cell:
        return False
    places = [side.figure.evidence for side in (reading.left, reading.right)]
    is_apart = places[0].quote != places[1].quote and not any(each.cell for each in places)
    return is_apart and gap_between(stated.magnitude, outcome.value) > Fraction(9, 10)


def _may_be_chance(reading: Reading) -> bool:
    """ "2x" covers 1.5 to 2.5, so figures that merely stand near it must fit more closely than that."""
    stated, outcome = reading.comparison.stated, reading.outcome
    if stated is None or outcome is None:
        return False
    return outcome.verdict is not HOLDS or gap_between(stated.magnitude, outcome.value) > WORD_TOLERANCE


def _check(reading: Reading, outcome: Outcome) -> Check:
    comparison, sides = reading.comparison, (reading.left, reading.right)
    stated = comparison.stated
    assert stated is not None
    figures = [side.figure for side in sides]
    working = [*map(meaning_text, figures)]
    if comparison.kind == "equal":
        summary = f"{figures[0].text} {'equals' if outcome.holds else 'does not equal'} {figures[1].text}"
    else:
        summary = result_text(outcome, stated) + f", not {stated.text}" * (not outcome.holds)
        meant = f"{stated.text} means {interval_text(meaning(comparison, stated), stated)}"
        working = [meaning_text(stated) if stated.bound else meant, *working]
        working.append(f"{outcome.sum_text} gives {interval_text(outcome.computed, stated)}")
        figures.insert(0, stated)
    working += [f"It holds only if {outcome.verdict.excuse}"] if outcome.verdict.excuse else []
    guessed = ["The document does not spell out that the result is of these two figures"]
    claims = entries_of(sides)
    return Check(
        id=digest(comparison.kind, stated.evidence.position),
        rule=f"stated-{comparison.kind}",
        outcome=outcome.verdict.outcome,
        subject=claims[0].subject if claims else "",
        summary=summary,
        figures=tuple(figures),
        working=tuple(working),
        assumptions=(*reading.assumptions, *(guessed if comparison.certainty == "possible" else ())),
    )


def _is_spelled_out(reading: Reading) -> bool:
    """The words beside the figures show that their bases differ, whoever they belong to."""
    return any(
        all(
            _states(side, each.key, value)
            for side, value in ((reading.left, each.left), (reading.right, each.right))
        )
        for each in reading.unlike
    )


def _states(side: Side, key: str, value: str | None) -> bool:
    """In its own words, or in its cell's labels."""
    is_labelled = (
        side.entry is not None and side.entry.row is not None and key not in side.entry.claim.inferred
    )
    return side.written.get(key) == value or (is_labelled and key != "per")


def _unlike(reading: Reading, index: Index) -> Iterator[Discrepancy]:
    if not reading.unlike:
        return
    comparison, left, right = reading.comparison, reading.left, reading.right
    found = unlike_discrepancy(comparison, left, right, reading.unlike, index)
    if not found.is_sure and comparison.certainty == "certain" and _is_spelled_out(reading):
        bare = [left.unread(), right.unread()]
        found = replace(found, cited=entries_of(bare), shown=[side.figure for side in bare])
    sides = (
        [] if comparison.stated else [side_of(each, index) for each in (*comparison.left, *comparison.right)]
    )
    yield found.plus(further=figures_of(entries_of(sides)))
