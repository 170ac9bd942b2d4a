"""The shapes of a clash."""

from collections.abc import Iterator
from fractions import Fraction

from ...index.entries import Entry
from .. import Checked
from ..discrepancy import Discrepancy, gap_between
from ..equations import Trial

VERY_NEAR, NEAR, HALF, WIDE = Fraction(5, 100), Fraction(15, 100), Fraction(1, 2), Fraction(6, 10)
"""Gaps as a share of the larger figure: a wide one is a factor of 2.5 or more."""

Reasons = Iterator[tuple[Entry, str]]


def gap_of(trial: Trial) -> Fraction:
    return gap_between(trial.target.magnitude, trial.computed_value)


def rival_values(checked: Checked) -> list[Discrepancy]:
    return [each for each in checked.discrepancies if each.is_serious and each.sides and not each.occasion]


def failures(checked: Checked) -> list[Trial]:
    return list({trial.check.id: trial for trial in checked.trials if trial.is_serious}.values())


def changes(checked: Checked) -> list[Discrepancy]:
    return [each for each in checked.discrepancies if each.is_serious and each.rule == "changed"]
