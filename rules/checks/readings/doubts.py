"""Sure readings that a clash shows to be likelier a misreading than an error."""

from collections import defaultdict
from collections.abc import Sequence

from ....facts.names import plain_id
from ....facts.quantity import Interval
from ...index.claims import Index
from ...index.entries import MOST_VALUES, Entry
from ...rulebook.schema import SCOPE
from .. import Checked
from ..diagnosis import is_off_by, part_counts
from ..discrepancy import Discrepancy
from ..equations import Trial, Witnesses
from ..pairing import wording
from .gaps import (
    HALF,
    NEAR,
    WIDE,
    Reasons,
    changes,
    failures,
    gap_of,
    is_an_option,
    is_between_sentences,
    is_prose,
    rival_values,
)

FIRM = 0.95
"""A reading this sure stands against a wide gap, and a surer one against another sentence."""

UNIT_SLIPS = (10, 100, 1000, 1000**2)


def doubted(checked: Checked, index: Index) -> Reasons:
    look = _Look(checked.witnesses, index)
    for found in rival_values(checked):
        yield from look.against_pair(found) if found.is_sure else ()
    yield from _against_twin_places([e for e in checked.discrepancies if e.rule == "same-figure"])
    for trial in failures(checked):
        yield from look.against_inputs(trial) if trial.is_sure else ()
    for found in changes(checked):
        yield from _against_change(found) if found.is_sure else ()


def _is_slip(entry: Entry, expected: Interval, others: Sequence[Entry]) -> bool:
    """A wrong prefix, a lost digit, or bits for bytes. A bare count has no unit to slip in."""
    has_bits = any(each.in_bits for each in (entry, *others))
    factors = (*UNIT_SLIPS, 8) if has_bits else UNIT_SLIPS
    return entry.metric != "count" and any(is_off_by(entry, expected, factor) for factor in factors)


def _against_twin_places(rivals: Sequence[Discrepancy]) -> Reasons:
    """Two sentences, or two like tables, that differ in several figures describe two variants."""
    places: dict[object, list[Discrepancy]] = defaultdict(list)
    for found in rivals:
        one, other = found.cited
        is_alike = one.sheet.are_alike(one.claim, other.claim) and one.shares_label(other)
        if one.document is other.document and (is_alike or is_between_sentences(found)):
            blocks = frozenset(entry.claim.evidence.block for entry in found.cited)
            places[one.product, one.document.id, blocks].append(found)
    for same in (each for each in places.values() if len({found.cited[0].printed_at for found in each}) > 1):
        reason = "its other figures differ there too, so the two places may describe two variants"
        serious = (found for found in same if found.is_alarm)
        yield from ((entry, reason) for found in serious for entry in found.sides[1] if entry.is_sure)


def _against_change(found: Discrepancy) -> Reasons:
    """The publisher changed nothing if the old text still stands, or if the two are different rows."""
    old, new = found.cited
    stays = new.sheet.times_quoted(old.claim) >= old.sheet.times_quoted(old.claim)
    stood = old.sheet.times_quoted(new.claim) >= new.sheet.times_quoted(new.claim)
    is_reworded = wording(old) != wording(new)
    odd = min(old, new, key=lambda entry: entry.claim.confidence)
    if stays and (stood or is_reworded):
        yield odd, f"the text of {old.text} is in both versions, so they may have been read differently"
    elif found.gap >= WIDE and all(
        old.sheet.times_printed(e.claim) == new.sheet.times_printed(e.claim) for e in (old, new)
    ):
        yield odd, f"both versions print {old.text} and {new.text} as often, so cells may only have moved"
    elif is_reworded and (part := next(filter(_is_also_a_parts, (old, new)), None)):
        yield part, f"its document also gives {part.text} for one part, which the sentence may mean"
    elif is_reworded and found.gap >= (HALF if stood else WIDE) and not _is_slip(old, new.interval, [new]):
        yield odd, f"{old.text} and {new.text} are far apart, under other words, so they may be two things"


def _is_also_a_parts(entry: Entry) -> bool:
    stated = entry.sheet.by_metric[entry.metric][: MOST_VALUES**2]
    same = (
        each for each in stated if each.subject == entry.claim.subject and each.magnitude == entry.magnitude
    )
    return (
        is_prose(entry) and "per" not in entry.qualifiers and any("per" in each.qualifiers for each in same)
    )


def _named_sibling(entry: Entry, is_refuted: bool) -> str | None:
    """Another product of its sentence. Unless a law refutes the figure, a table must give it for that one."""
    claim = entry.claim
    words = plain_id(claim.evidence.quote).replace(plain_id(claim.subject), " ")
    stated = (each for each in entry.sheet.by_metric.get(entry.metric, ()) if each.evidence.cell)
    alike = {each.subject for each in stated if each.is_sure and each.interval.overlaps(claim.interval)}
    chips = (each.name for each in entry.sheet.read.subjects if each.kind == "chip" and not entry.is_system)
    return next((name for name in chips if plain_id(name) in words and (is_refuted or name in alike)), None)


def _unfirm(odd: Entry, other: Entry) -> str | None:
    """Sentences give options, shares and older models in the very words of a specification."""
    if odd.shares_block(other):
        return f"its paragraph also gives {other.text}, so they may be two options"
    if min(odd.claim.confidence, other.claim.confidence) <= FIRM:
        return f"another sentence gives {other.text}, and no table or sum shows that both mean the same"
    return None


class _Look:
    def __init__(self, witnesses: Witnesses, index: Index) -> None:
        self.witnesses, self.index = witnesses, index

    def against_pair(self, found: Discrepancy) -> Reasons:
        """Of two values, the one that is likelier to be something else."""
        sides = [[entry for entry in side if entry.is_sure] for side in found.sides]
        if not all(sides) or _is_slip(sides[0][0], sides[1][0].interval, sides[1][:1]):
            return
        for side, rivals in (sides, sides[::-1]) if found.gap > NEAR else ():
            if all(map(is_prose, side)) and (reason := self._other_meaning(side[0], rivals[0])):
                yield from ((entry, reason) for entry in side)
                return
        odd, other = sorted(sides, key=self._support)
        is_undecided = is_between_sentences(found) and not self._support(other)[0]
        if is_undecided and (reason := _unfirm(odd[0], other[0])):
            yield from ((entry, reason) for entry in odd)
        # A count of units is as often that of one die of two, or of a pair.
        is_wide = found.gap >= (HALF if odd[0].metric == "count" and is_prose(odd[0]) else WIDE)
        if is_wide and not any(self._support(odd)[:2]) and (reason := self._why_odd(odd[0], other)):
            yield from ((entry, reason) for entry in odd)

    def _other_meaning(self, sentence: Entry, rival: Entry) -> str | None:
        if twin := self._twin(sentence):
            return f"its document gives this figure as the {twin.label}"
        in_one = rival.document is sentence.document
        is_refuted = in_one and bool(self.witnesses.holding(rival, laws_only=True))
        if sibling := _named_sibling(sentence, is_refuted):
            return f"it may be that of the {sibling}, which is named too"
        if in_one and is_an_option(sentence, self.index):
            return "its sentence gives several, as options or as parts"
        return None

    def _support(self, side: Sequence[Entry]) -> tuple[bool, bool, bool, int, float]:
        """Whether a law, two documents in other words, or a table back it; and how well it is read."""
        first = side[0]
        laws = self.witnesses.holding(first, laws_only=True)
        return (
            any(
                each.product != first.product or each.metric != first.metric
                for t in laws
                for each in t.entries
            ),
            len({e.document.id for e in side}) > 1 and len({e.claim.evidence.quote for e in side}) > 1,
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
        is_sentence, in_one = is_prose(odd), any(odd.document is each.document for each in others)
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
        gap, target = gap_of(trial), trial.target
        if gap <= NEAR or _is_slip(target, trial.computed, trial.entries):
            return
        is_whole = is_off_by(target, trial.computed, round(1 / (1 - gap))) if gap < 1 else False
        measures = [entry for entry in trial.entries[1:] if entry.metric != "count" and not is_whole]
        loose = [
            entry
            for entry in (trial.entries if gap >= WIDE else measures)
            if is_prose(entry) and not self.witnesses.holding(entry, laws_only=True)
        ]
        frail = [each for each in loose if each.claim.confidence < FIRM or target.metric == "count"]
        if frail:
            yield (
                min(frail, key=lambda each: each.claim.confidence),
                f"it may be about something else, since {trial.check.summary}",
            )
