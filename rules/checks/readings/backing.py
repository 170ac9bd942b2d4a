"""Unsure readings that other figures, or the shape of a clash, show to be right."""

from fractions import Fraction

from ....facts.claim import LIKELY, POSSIBLE, SURE
from ...index.claims import Index
from ...index.entries import MOST_VALUES, Entry
from .. import Checked
from ..diagnosis import is_off_by, sibling_claims
from ..discrepancy import Discrepancy
from ..equations import Trial, Witnesses
from ..pairing import wording
from .gaps import (
    HALF,
    NEAR,
    QUARTER,
    VERY_NEAR,
    WIDE,
    Reasons,
    changes,
    failures,
    gap_of,
    is_an_option,
    is_between_sentences,
    rival_values,
)

MOST_LOOKED_AT = MOST_VALUES**2

CONCEIVABLE = 0.5
"""From this confidence on, a coincidence of digits makes a reading sure."""


def backed(checked: Checked, index: Index) -> Reasons:
    look = _Look(checked.witnesses, index)
    for found in rival_values(checked):
        yield from () if found.is_sure else look.for_pair(found)
    for trial in failures(checked):
        yield from () if trial.is_sure else look.for_inputs(trial)
    for found in changes(checked):
        yield from () if found.is_sure else look.for_change(found)
    for found in (each for each in checked.discrepancies if each.is_serious and not each.sides):
        yield from () if found.is_sure or found.rule != "family-figure" else look.for_family(found)
    for entry in index.current:
        if (
            POSSIBLE <= entry.claim.confidence < SURE
            and entry.claim.is_evidence
            and (reason := look.proof(entry))
        ):
            yield entry, reason


def _is_open(entry: Entry, least: float) -> bool:
    """A clash says nothing for a figure from a picture, where a misread digit makes one too."""
    return least <= entry.claim.confidence < SURE and not entry.claim.labels.is_scanned


class _Look:
    def __init__(self, witnesses: Witnesses, index: Index) -> None:
        self.witnesses, self.index = witnesses, index

    def proof(self, entry: Entry) -> str | None:
        """A law that holds between it and a sure figure of its document, or another document's word."""
        for trial in self.witnesses.holding(entry, laws_only=True):
            others = [each for each in trial.entries if each.reading != entry.reading]
            sure = sum(each.is_sure for each in others)
            is_enough = sure > 1 or (
                sure and min(each.claim.confidence for each in (entry, *others)) >= LIKELY
            )
            is_own = all(each.document is entry.document for each in trial.entries)
            if is_enough and is_own and trial.verdict.outcome == "holds":
                return f"its document's arithmetic confirms it: {trial.check.summary}"
        if entry.metric == "count" or entry.claim.confidence < POSSIBLE:
            return None
        for other in self._repeats(entry, LIKELY if entry.claim.confidence >= LIKELY else SURE):
            # One publisher's pages are alike, and so are misread alike.
            is_apart = other.document is not entry.document and not (
                entry.publisher and other.publisher == entry.publisher
            )
            if is_apart and wording(other) != wording(entry):
                return f"{other.place} says the same"
        return None

    def for_change(self, found: Discrepancy) -> Reasons:
        """Both versions are read alike, and only the figure's digits tell them apart, or hardly those."""
        old, new = found.cited
        if min(old.claim.confidence, new.claim.confidence) < POSSIBLE or old.basis != new.basis:
            return
        if wording(old) == wording(new) or (found.gap <= NEAR and None not in (old.row, new.row)):
            reason = f"{old.text} became {new.text} in the same place"
            yield from ((entry, reason) for entry in found.cited if _is_open(entry, POSSIBLE))

    def for_pair(self, found: Discrepancy) -> Reasons:
        is_slip = is_off_by(found.cited[0], found.cited[1].interval, 1000)
        if is_between_sentences(found) and not is_slip:
            return
        least = POSSIBLE if found.gap <= VERY_NEAR else LIKELY
        for cited, rival in (found.cited, found.cited[::-1]):
            side = next(each for each in found.sides if cited in each)
            entry = cited if cited.claim.confidence >= least else max(side, key=lambda e: e.claim.confidence)
            if not entry.is_sure and (reason := self.proof(entry)):
                yield entry, reason
            if not _is_open(entry, least) or self._fits_sibling(entry) or is_an_option(entry, self.index):
                continue
            is_proven = rival.is_sure and self.witnesses.holding(rival, laws_only=True)
            if is_slip or found.gap <= (QUARTER if is_proven else NEAR):
                yield entry, f"it is too like the {rival.text} in {rival.place} to be another figure"
            elif found.gap < WIDE and (reason := self._confirmation(entry)):
                yield entry, reason

    def for_family(self, found: Discrepancy) -> Reasons:
        family, member = found.cited
        if is_off_by(family, member.interval, 2):
            reason = f"{family.text} is exactly twice {member.text}"
            yield from ((entry, reason) for entry in found.cited if _is_open(entry, LIKELY))

    def for_inputs(self, trial: Trial) -> Reasons:
        target, gap = trial.target, gap_of(trial) if trial.formula.relation == "=" else Fraction(1)
        has_both_units = len({e.in_bits for e in trial.entries if e.claim.dimension == "B/s"}) == 2
        is_bits_for_bytes = has_both_units and is_off_by(target, trial.computed, 8)
        least = POSSIBLE if gap <= VERY_NEAR or is_bits_for_bytes else LIKELY
        if len(trial.entries) > 2 and target.metric != "count" and is_off_by(target, trial.computed, 1000):
            digits = f"{trial.result_text} has the very digits of {target.text}"
            yield from ((entry, digits) for entry in trial.entries if _is_open(entry, CONCEIVABLE))
        is_one_table = all(e.shares_table(target) for e in trial.entries)
        is_one_sentence = all(e.product == target.product and e.shares_quote(target) for e in trial.entries)
        for entry in (e for e in trial.entries if _is_open(e, least) and not is_an_option(e, self.index)):
            if entry.claim.confidence >= LIKELY and (reason := self._confirmation(entry)):
                yield entry, reason
            elif (gap <= NEAR or is_bits_for_bytes) and not self._fits_sibling(entry):
                yield entry, f"{trial.result_text} is too like {target.text} to be chance"
            elif (is_one_table and gap < WIDE) or (is_one_sentence and gap < HALF):
                yield entry, "one table or sentence gives all the figures of the sum"

    def _confirmation(self, entry: Entry) -> str | None:
        """A law that holds on it or on its like in the same table, or another place that says the same."""
        for trial in self.witnesses.holding(entry, laws_only=True):
            is_own = all(e.document is entry.document and e.claim.confidence >= LIKELY for e in trial.entries)
            if is_own and trial.verdict.outcome == "holds":
                return f"its document's arithmetic confirms it: {trial.check.summary}"
        for other in filter(entry.shares_table, self.index.by_document[entry.document.id][:MOST_LOOKED_AT]):
            is_alike = other.product != entry.product and other.key[1:] == entry.key[1:]
            is_beside = other.product == entry.product and other.reading != entry.reading
            if other.shares_label(entry) and (is_alike or is_beside) and self.witnesses.holding(other, True):
                return f"a law confirms the {other.label} under the same label"
        twin = next(iter(self._repeats(entry, 0)), None)
        return f"{twin.place} says the same" if twin else None

    def _repeats(self, entry: Entry, least: float) -> list[Entry]:
        stated = self.index.evidence.get((entry.product, entry.metric), [])[:MOST_LOOKED_AT]
        same = (each for each in stated if each.reading == entry.reading and not each.shares_block(entry))
        return [each for each in same if each.claim.confidence >= least]

    def _fits_sibling(self, entry: Entry) -> bool:
        """A related product has this very figure, so it may have been given to the wrong one."""
        return entry.metric != "count" and any(
            claim.magnitude == entry.magnitude for claim in sibling_claims(entry, self.index)
        )
