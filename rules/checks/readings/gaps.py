"""The shapes of a clash."""

from collections.abc import Iterator
from fractions import Fraction

from ...index.claims import Index
from ...index.entries import MOST_VALUES, Entry
from .. import Checked
from ..discrepancy import Discrepancy, gap_between
from ..equations import Trial

VERY_NEAR, NEAR, QUARTER, HALF, WIDE = (Fraction(share, 100) for share in (5, 15, 25, 50, 60))
"""Gaps as a share of the larger figure: a wide one is a factor of 2.5 or more."""

LONGEST_CELL = 200
"""Characters. A longer cell holds sentences."""

Reasons = Iterator[tuple[Entry, str]]


def gap_of(trial: Trial) -> Fraction:
    return gap_between(trial.target.magnitude, trial.computed_value)


def is_prose(entry: Entry) -> bool:
    return entry.row is None or len(entry.claim.evidence.quote) > LONGEST_CELL


def is_an_option(entry: Entry, index: Index) -> bool:
    """Its sentence or cell gives another value for the same figure."""
    stated = index.evidence.get((entry.product, entry.metric), [])[: MOST_VALUES**2]
    return any(e.key == entry.key and e.shares_quote(entry) and not e.agrees(entry) for e in stated)


def is_between_sentences(found: Discrepancy) -> bool:
    """One document gives both values, and no table gives either."""
    entries = [entry for side in found.sides for entry in side]
    return found.cited[0].document is found.cited[1].document and all(map(is_prose, entries))


def rival_values(checked: Checked) -> list[Discrepancy]:
    return [each for each in checked.discrepancies if each.is_serious and each.sides and not each.occasion]


def failures(checked: Checked) -> list[Trial]:
    return list({trial.check.id: trial for trial in checked.trials if trial.is_serious}.values())


def changes(checked: Checked) -> list[Discrepancy]:
    return [each for each in checked.discrepancies if each.is_serious and each.rule == "changed"]
