"""Which side of a disagreement the other figures support."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..index.claims import Index
from ..index.entries import MOST_VALUES, Entry
from .discrepancy import Discrepancy, figures_of
from .equations import Trial, Witnesses

MOST_PROOFS = 3


class Test(NamedTuple):
    """One trial with each of two values. It holds with `right` only."""

    held: Trial
    failed: Trial
    right: Entry
    wrong: Entry
    as_stated: bool
    """The documents give the trial that holds, and not the one that fails."""

    @property
    def text(self) -> str:
        target, missing = self.held.target, f"{self.wrong.text} does not"
        if target.reading == self.right.reading:
            return f"{self.held.result_text} fits {self.right.text}; {missing}"
        return f"{self.held.sum_text} fits the {target.label} of {target.text}; {missing}"


def weigh_sides(
    found: Sequence[Discrepancy], witnesses: Witnesses, index: Index
) -> tuple[list[Discrepancy], dict[Trial, Trial]]:
    """Adds the arithmetic for each side. Also gives the failures that the other side's value would mend."""
    weighed, mended = [], dict[Trial, Trial]()
    for each in found:
        is_weighed = each.sides or (each.is_serious and each.kind == "revision")
        tests = list(_tests(each, witnesses)) if is_weighed else []
        for test in tests:
            if not test.as_stated and _accounts_for(each, test, index):
                mended.setdefault(test.failed, test.held)
        laws = [test for test in tests if test.held.formula.rule.kind == "law" and test.held.is_sure]
        shown = [entry for test in laws for entry in test.held.entries] if each.sides else []
        weighed.append(each.plus(support=[t.text for t in laws], further=figures_of(shown)) if laws else each)
    return weighed, mended


def _accounts_for(found: Discrepancy, test: Test, index: Index) -> bool:
    """A question hides no alarm. A total that an accepted input shows to be wrong is still wrong."""
    is_input = test.failed.target.reading != test.wrong.reading
    is_accepted = is_input and test.wrong.claim.id in index.accepted
    return not is_accepted and (found.is_sure or not test.failed.is_sure)


def _tests(found: Discrepancy, witnesses: Witnesses) -> Iterator[Test]:
    one, other = found.sides or ([found.cited[0]], [found.cited[1]])
    for ours, (rival, *_) in ((one, other), (other, one)):
        for entry in distinct_readings(ours):
            for trial in witnesses.holding(entry, laws_only=True)[:MOST_PROOFS]:
                if (again := retried(trial, entry, rival)) and not again.holds:
                    yield Test(trial, again, entry, rival, as_stated=True)
            for trial in witnesses.failing(entry) if found.sides else ():
                if (again := retried(trial, entry, rival)) and again.holds:
                    yield Test(again, trial, rival, entry, as_stated=False)


def distinct_readings(entries: Sequence[Entry]) -> list[Entry]:
    first: dict[object, Entry] = {}
    for entry in entries:
        first.setdefault(entry.reading, entry)
    return list(first.values())[:MOST_VALUES]


def retried(trial: Trial, entry: Entry, other: Entry) -> Trial | None:
    """The trial with another value in place of this one."""
    if any(each.reading == other.reading for each in trial.entries):
        return None
    return trial.with_other(next(each for each in trial.entries if each.reading == entry.reading), other)
