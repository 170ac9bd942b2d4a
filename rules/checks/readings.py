"""A second look at the readings under each clash, now that the other figures are known.

A vendor's error is mostly a near miss or a slip of the unit. A misreading lands anywhere, and most often on a
figure that is right for something else. So the shape of a clash tells how far its readings can be trusted.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ...facts.claim import LIKELY, SURE, Claim
from ...facts.quantity import Interval
from ..index.claims import Index
from ..index.entries import MOST_VALUES, Entry
from ..rulebook.schema import SCOPE
from . import Checked
from .diagnosis import is_off_by, part_counts, sibling_claims
from .discrepancy import Discrepancy
from .equations import Trial, Witnesses
from .pairing import wording

VERY_NEAR, NEAR, HALF, WIDE = Fraction(5, 100), Fraction(15, 100), Fraction(1, 2), Fraction(6, 10)
"""Gaps as a share of the larger figure: a wide one is a factor of 2.5 or more."""

DOUBTED, POSSIBLE, FIRM = 0.6, 0.7, 0.95
"""A possible reading needs a strong sign to be sure. A firm one stands against a wide gap."""

UNIT_SLIPS = (10, 100, 1000, 1000**2)
LONGEST_CELL = 200
"""Characters. A longer cell holds sentences."""

Reasons = Iterator[tuple[Entry, str]]


def second_look(checked: Checked, index: Index) -> dict[str, Claim]:
    """By id, the claims that have become sure or unsure, each with the reason."""
    look = _Look(checked.witnesses, index)
    failures = {trial.check.id: trial for trial in checked.trials if trial.is_serious}
    pairs = [each for each in checked.discrepancies if each.is_serious and each.sides and not each.occasion]
    doubted = [pair for each in pairs if each.is_sure for pair in look.against_pair(each)]
    doubted += [pair for trial in failures.values() if trial.is_sure for pair in look.against_inputs(trial)]
    changes = (each for each in checked.discrepancies if each.is_alarm and each.rule == "changed")
    doubted += [pair for each in changes for pair in _against_change(each)]
    backed = [pair for each in pairs if not each.is_sure for pair in look.for_pair(each)]
    backed += [pair for trial in failures.values() if not trial.is_sure for pair in look.for_inputs(trial)]
    return {
        entry.claim.id: entry.claim.model_copy(update={"confidence": confidence, "reason": reason})
        for confidence, reasons in ((SURE, backed), (DOUBTED, doubted))
        for entry, reason in reasons
        if entry.claim.id not in index.accepted and not entry.claim.corrected_by
    }


def _is_slip(entry: Entry, expected: Interval, others: Sequence[Entry]) -> bool:
    """A wrong prefix, a lost digit, or bits for bytes. A bare count has no unit to slip in."""
    has_bits = any(each.in_bits for each in (entry, *others))
    factors = (*UNIT_SLIPS, 8) if has_bits else UNIT_SLIPS
    return entry.metric != "count" and any(is_off_by(entry, expected, factor) for factor in factors)


def _is_prose(entry: Entry) -> bool:
    return entry.row is None or len(entry.claim.evidence.quote) > LONGEST_CELL


def _gap(trial: Trial) -> Fraction:
    low, high = sorted((trial.target.magnitude, trial.computed_value))
    return 1 - low / high if high else Fraction(0)


def _against_change(found: Discrepancy) -> Reasons:
    """The publisher changed nothing if the old text still stands, or if the two are different rows."""
    old, new = found.cited
    stays = new.sheet.times_quoted(old.claim) >= old.sheet.times_quoted(old.claim)
    stood = old.sheet.times_quoted(new.claim) >= new.sheet.times_quoted(new.claim)
    is_reworded = wording(old) != wording(new)
    odd = min(old, new, key=lambda entry: entry.claim.confidence)
    if stays and (stood or is_reworded):
        yield odd, f"the text of {old.text} is in both versions, so they may have been read differently"
    elif is_reworded and found.gap >= (HALF if stood else WIDE) and not _is_slip(old, new.interval, [new]):
        yield odd, f"{old.text} and {new.text} are far apart, under other words, so they may be two things"


class _Look:
    def __init__(self, witnesses: Witnesses, index: Index) -> None:
        self.witnesses, self.index = witnesses, index

    def against_pair(self, found: Discrepancy) -> Reasons:
        """Of two values, the one that is likelier to be something else."""
        sides = [[entry for entry in side if entry.is_sure] for side in found.sides]
        if not all(sides) or _is_slip(sides[0][0], sides[1][0].interval, sides[1][:1]):
            return
        for side in (each for each in sides if all(map(_is_prose, each)) and found.gap > NEAR):
            if twin := self._twin(side[0]):
                yield from ((entry, f"its document gives this figure as the {twin.label}") for entry in side)
                return
        odd, other = sorted(sides, key=self._support)
        # A count of units is as often that of one die of two, or of a pair.
        is_wide = found.gap >= (HALF if odd[0].metric == "count" and _is_prose(odd[0]) else WIDE)
        if is_wide and not any(self._support(odd)[:2]) and (reason := self._why_odd(odd[0], other)):
            yield from ((entry, reason) for entry in odd)

    def _support(self, side: Sequence[Entry]) -> tuple[bool, bool, bool, int, float]:
        """Whether a law confirms it, two documents give it, or a table does; and how well it is read."""
        first = side[0]
        laws = self.witnesses.holding(first, laws_only=True)
        return (
            any(
                each.product != first.product or each.metric != first.metric
                for t in laws
                for each in t.entries
            ),
            len({entry.document.id for entry in side}) > 1,
            any(entry.row is not None for entry in side),
            -first.rank,
            max(entry.claim.confidence for entry in side),
        )

    def _why_odd(self, odd: Entry, others: Sequence[Entry]) -> str | None:
        other = others[0]
        if any(odd.shares_label(each) for each in others):
            return None
        for count in part_counts(odd, self.index) if odd.metric != "count" else ():
            if is_off_by(odd, other.interval, count.magnitude):
                return (
                    f"it differs from {other.text} by the {count.label}, so it may be a part's or a whole's"
                )
        is_sentence, in_one = _is_prose(odd), any(odd.document is each.document for each in others)
        if in_one and (twin := self._twin(odd)):
            return f"its document gives this figure as the {twin.label}"
        is_outweighed = is_sentence and (any(self._support(others)[:2]) or odd.claim.confidence < FIRM)
        if is_outweighed or odd.metric == "count":
            return f"it is so far from {other.text} in {other.place} that it may be about something else"
        return None

    def _twin(self, entry: Entry) -> Entry | None:
        """The same value for another format or part of this product, elsewhere in the document.

        Sparse for dense, and one direction for both, are slips that authors make themselves.
        """
        stated = self.index.values(entry.product, entry.metric, entry.document.id)
        for other in (e for e in stated if e.magnitude == entry.magnitude and not e.shares_quote(entry)):
            ours, theirs = entry.qualifiers, other.qualifiers
            if not all(self.index.bases.matches(k, ours.get(k), theirs.get(k)) for k in (*SCOPE, "format")):
                return other
        return None

    def against_inputs(self, trial: Trial) -> Reasons:
        """A sentence that nothing confirms, in a sum that misses widely, or by no whole factor."""
        gap, target = _gap(trial), trial.target
        if gap <= NEAR or _is_slip(target, trial.computed, trial.entries):
            return
        is_whole = is_off_by(target, trial.computed, round(1 / (1 - gap))) if gap < 1 else False
        measures = [entry for entry in trial.entries[1:] if entry.metric != "count" and not is_whole]
        loose = [
            entry
            for entry in (trial.entries if gap >= WIDE else measures)
            if _is_prose(entry) and not self.witnesses.holding(entry, laws_only=True)
        ]
        frail = [each for each in loose if each.claim.confidence < FIRM or target.metric == "count"]
        if frail:
            yield (
                min(frail, key=lambda each: each.claim.confidence),
                f"it may be about something else, since {trial.check.summary}",
            )

    def for_pair(self, found: Discrepancy) -> Reasons:
        one, other = found.cited
        is_close = found.gap <= NEAR or is_off_by(one, other.interval, 1000)
        least = POSSIBLE if found.gap <= VERY_NEAR else LIKELY
        for entry, rival in ((one, other), (other, one)):
            if not least <= entry.claim.confidence < SURE or self._fits_sibling(entry):
                continue
            if is_close:
                yield entry, f"it is too like the {rival.text} in {rival.place} to be another figure"
            elif found.gap < WIDE and (reason := self._confirmation(entry)):
                yield entry, reason

    def for_inputs(self, trial: Trial) -> Reasons:
        target, gap = trial.target, _gap(trial) if trial.formula.relation == "=" else Fraction(1)
        has_both_units = len({e.in_bits for e in trial.entries if e.claim.dimension == "B/s"}) == 2
        is_bits_for_bytes = has_both_units and is_off_by(target, trial.computed, 8)
        least = POSSIBLE if gap <= VERY_NEAR or is_bits_for_bytes else LIKELY
        for entry in (each for each in trial.entries if least <= each.claim.confidence < SURE):
            if entry.claim.confidence >= LIKELY and (reason := self._confirmation(entry)):
                yield entry, reason
            elif (gap <= NEAR or is_bits_for_bytes) and not self._fits_sibling(entry):
                yield entry, f"{trial.result_text} is too like {target.text} to be chance"

    def _confirmation(self, entry: Entry) -> str | None:
        """A law that holds on it or on its like in the same table, or another place that says the same."""
        for trial in self.witnesses.holding(entry, laws_only=True):
            is_own = all(e.document is entry.document and e.claim.confidence >= LIKELY for e in trial.entries)
            if is_own and trial.verdict.outcome == "holds":
                return f"its document's arithmetic confirms it: {trial.check.summary}"
        for other in filter(entry.shares_table, self.index.by_document[entry.document.id][: MOST_VALUES**2]):
            is_alike = other.shares_label(entry) and other.key[1:] == entry.key[1:]
            if is_alike and other.product != entry.product and self.witnesses.holding(other, laws_only=True):
                return f"a law confirms the {other.label} under the same label"
        stated = self.index.evidence.get((entry.product, entry.metric), [])[: MOST_VALUES**2]
        same = (each for each in stated if each.reading == entry.reading and not each.shares_block(entry))
        twin = next((each for each in same if each.claim.confidence >= LIKELY), None)
        return f"{twin.place} says the same" if twin else None

    def _fits_sibling(self, entry: Entry) -> bool:
        """A related product has this very figure, so it may have been given to the wrong one."""
        return entry.metric != "count" and any(
            claim.magnitude == entry.magnitude for claim in sibling_claims(entry, self.index)
        )
