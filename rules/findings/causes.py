"""Which discrepancies have one cause, and what a revision leaves behind."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..checks import Checked
from ..checks.diagnosis import UNKNOWN_CAUSE
from ..checks.discrepancy import Discrepancy
from ..checks.outliers import PREFIX_RULE
from ..checks.support import distinct_readings, retried
from ..index.claims import Index
from ..index.entries import MOST_VALUES, Entry
from .merging import distinct

CHANGES = ("changed", "later-document", "quoted-old")


def with_causes(checked: Checked, index: Index) -> list[Discrepancy]:
    """Each discrepancy once. One that another accounts for `follows` it."""
    found = distinct(_without_excuses(_without_echoes(checked.discrepancies)))
    known = _Known(found, checked, index)
    return _with_common_slips([known.traced(each) if each.is_serious else each for each in found])


def _without_echoes(found: Sequence[Discrepancy]) -> list[Discrepancy]:
    """A figure quoted as old only adds to a conflict or revision between the same two values."""
    quoted = [each for each in found if each.rule == "quoted-old"]
    kept, echoed = [], set()
    for each in found:
        is_pair = each.is_serious and each.rule in ("changed", "later-document", "same-figure")
        for echo in (q for q in quoted if is_pair and _is_echo(q, each)):
            old = echo.cited[0]
            each = each.plus(
                concerns=echo.cited, support=[f"{old.place} quotes {old.text} as an older figure"]
            )
            echoed.add(echo)
        kept.append(each)
    return [each for each in kept if each not in echoed]


def _without_excuses(found: Sequence[Discrepancy]) -> list[Discrepancy]:
    """A note that excuses a sum goes, where the document's own words show that the sum is meant."""

    def places(each: Discrepancy) -> frozenset[object]:
        return frozenset(figure.evidence.position for figure in each.figures)

    failed = {places(each) for each in found if each.kind == "rule" and each.is_alarm}
    return [each for each in found if each.kind != "rule" or each.is_serious or places(each) not in failed]


def _is_echo(quoted: Discrepancy, other: Discrepancy) -> bool:
    if quoted.cited[0].key[:2] != other.cited[0].key[:2] or (quoted.is_sure and not other.is_sure):
        return False
    return all(any(one.agrees(each) for each in other.cited) for one in quoted.cited)


class _Known:
    """The alarms that can account for others."""

    def __init__(self, found: Sequence[Discrepancy], checked: Checked, index: Index) -> None:
        self.index, self.checked = index, checked
        alarms = [each for each in found if each.is_alarm]
        changes = [each for each in alarms if each.rule in CHANGES]
        self.replacing = {old.reading: each for each in changes for old in each.replaced}
        self.changed = {(each.occasion, each.cited[1].key): each for each in changes if each.occasion}
        odd = [each for each in alarms if each.rule == PREFIX_RULE]
        leaders = [*odd, *(each for each in alarms if not each.suspects)]
        self.blamed = {entry.reading: each for each in leaders for entry in each.against}
        conflicts = (each for each in alarms if each.rule == "same-figure")
        self.conflicts = {
            e.reading: each for each in conflicts for side in each.sides for e in distinct_readings(side)
        }
        self.results: dict[object, list[tuple[Entry, str]]] = defaultdict(list)
        for entry, text in checked.results:
            self.results[entry.product, entry.metric].append((entry, text))

    def traced(self, found: Discrepancy) -> Discrepancy:
        if found.rule in CHANGES:
            return self._after_chip(found.plus(dependents=list(self._still_resting(*found.cited))))
        if found.rule == "same-figure":
            return self._after_revision(found) or self._with_source(found)
        leaders = [self.replacing.get(old.reading) for old in found.rests_on]
        leaders += [self.blamed.get(entry.reading) for entry in found.suspects]
        leader = next((each for each in leaders if each and each is not found), None)
        return replace(found, follows=leader.id) if leader else found

    def _still_resting(self, old: Entry, new: Entry) -> Iterator[str]:
        stated = self.index.evidence.get((old.product, old.metric), [])[: MOST_VALUES**2]
        stated = [entry for entry in stated if self.index.bases.compatible(entry.basis, old.basis)]
        if not new.current and not any(entry.agrees(new) for entry in stated):
            return
        for entry in (each for each in stated if each.agrees(old) and not each.agrees(new)):
            if entry.document is not old.document:
                yield f"{entry.place} still gives {entry.text}"
            for trial in self.checked.witnesses.holding(entry, laws_only=True):
                again = retried(trial, entry, new)
                if again and not again.holds and trial.target.reading != entry.reading:
                    yield f"{trial.target.label} in {trial.target.place}: {trial.check.summary}"
        results = self.results.get((old.product, old.metric), ())
        yield from (text for entry, text in results if entry.agrees(old) and not entry.agrees(new))

    def _after_chip(self, found: Discrepancy) -> Discrepancy:
        """A system's total that moved with its chip's figure."""
        old, new = found.cited
        for chip in self.index.products.chips(new.product, new.document.id):
            leader = self.changed.get((found.occasion, (chip, new.metric, new.basis)))
            was, now = leader.cited if leader else (old, new)
            if leader and (now.magnitude > was.magnitude) == (new.magnitude > old.magnitude):
                cause = f"It follows from the chip: {leader.summary}"
                return replace(found, cause=cause, follows=found.follows or leader.id)
        return found

    def _after_revision(self, found: Discrepancy) -> Discrepancy | None:
        """A conflict with a value that the other side's source has replaced."""
        for ours, theirs in (found.sides, found.sides[::-1]):
            olds = (old for entry in ours[: MOST_VALUES**2] for old in self.checked.earlier.get(entry, ()))
            if old := next((old for old in olds if old.agrees(theirs[0])), None):
                found = replace(
                    found, cause=f"An older figure: {theirs[0].text} was replaced by {ours[0].text}"
                )
                # The value that replaced it is not in doubt, unless a worse source reports the change.
                if ours[0].rank > theirs[0].rank or old.current:
                    return found
                # A page that was only half updated has an error of its own.
                is_apart = found.cited[0].document is not found.cited[1].document
                leader = self.replacing.get(old.reading) if is_apart else None
                return replace(
                    found, against=theirs, concerns=[*ours, *theirs], follows=leader.id if leader else None
                )
        return None

    def _with_source(self, found: Discrepancy) -> Discrepancy:
        """Where each side has arithmetic of its own, the cause lies in their inputs, or in time."""
        proofs = [self.checked.witnesses.holding(entry, laws_only=True) for entry in found.cited]
        sources = [
            {
                self.conflicts[entry.reading]
                for trial in trials
                if trial.target.reading == cited.reading
                for entry in trial.entries
                if entry.product != cited.product and entry.reading in self.conflicts
            }
            for cited, trials in zip(found.cited, proofs, strict=True)
        ]
        if shared := sources[0] & sources[1]:
            leader = min(shared, key=lambda each: each.summary)
            return replace(found, cause=f"It follows from the chip: {leader.summary}", follows=leader.id)
        if found.cause != UNKNOWN_CAUSE or not any(proofs):
            return found
        if all(proofs):
            cause = (
                "Each value fits other figures, so one is probably from an older edition or another variant"
            )
        else:
            odd = found.cited[1 if proofs[0] else 0]
            cause = f"No other figure supports {odd.text}, so it is probably out of date or mistyped"
        return replace(found, cause=cause)


def _with_common_slips(found: Sequence[Discrepancy]) -> list[Discrepancy]:
    """A table that doubles a product's figures in row after row made one slip.

    So did a source whose one figure differs from a better source's dense figure, and from its sparse one too.
    """
    firsts: dict[object, Discrepancy] = {}
    traced = []
    for each in sorted(found, key=lambda each: each.gap):
        table = _doubling_table(each) or _outranked_value(each)
        first = firsts.setdefault(table, each) if table else each
        traced.append(each if first is each else replace(each, follows=first.id))
    return traced


def _doubling_table(found: Discrepancy) -> tuple[object, ...] | None:
    if found.kind != "conflict" or len(found.cited) != 2 or not found.is_alarm or found.follows:
        return None
    small, large = sorted(found.cited, key=lambda entry: entry.magnitude)
    if (
        large.metric != "compute"
        or large.row is None
        or not large.interval.overlaps(small.interval.scaled(2))
    ):
        return None
    return large.document.id, large.claim.evidence.block, large.product


def _outranked_value(found: Discrepancy) -> tuple[object, ...] | None:
    if found.rule != "same-figure" or not found.is_alarm or found.follows:
        return None
    better, worse = found.cited
    if better.rank < worse.rank:
        return worse.document.id, worse.reading
    # Within one document, the figure with fewer qualifiers can clash with several.
    vague, exact = sorted(found.cited, key=lambda entry: len(entry.basis))
    is_vaguer = vague.document is exact.document and len(vague.basis) < len(exact.basis)
    return (vague.document.id, vague.reading) if is_vaguer else None
